from django.contrib.auth.models import Group

from storysite.prepared import insert, prepared


@prepared
def named(names, unless):
    groups = Group.objects.exclude(name=unless).filter(name__in=names, name__contains="%")
    return groups.order_by("name").values_list("name")


def test_each_call_is_answered_for_its_own_arguments_and_the_present_rows(db):
    Group.objects.bulk_create(Group(name=name) for name in ("a%", "b%'", "c"))
    assert named(["a%", "b%'", "c"], "") == [("a%",), ("b%'",)]
    assert named(["c", "b%'", "a%"], "a%") == [("b%'",)]
    assert named([], "") == []
    Group.objects.filter(name="a%").delete()
    assert named(["a%"], "") == []


def test_an_insertion_keeps_the_first_of_two_equal_rows(db):
    for name in ("a%s'", "a%s'", "b%"):
        insert(Group(name=name))
    assert named(["a%s'", "b%"], "") == [("a%s'",), ("b%",)]

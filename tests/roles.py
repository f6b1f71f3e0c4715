"""The four people as whom admin and the API are tested."""

from django.contrib.auth.models import Group, User

from storysite.groups import EDITORS, RESEARCHERS


def staff(name, *groups):
    user = User.objects.create(username=name, is_staff=True)
    user.groups.set([Group.objects.get(name=group) for group in groups])
    return user


def editor_of(*trainables, name="owner"):
    user = staff(name, EDITORS)
    for trainable in trainables:
        trainable.editors.add(user)
    return user


def researcher():
    return staff("researcher", RESEARCHERS)


def outsider():
    """Has an account, and no more."""
    return User.objects.create(username="outsider")

"""Jobs and trainings, with a toy trainer that counts a corpus's documents."""

import errno
import os
from datetime import timedelta

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from corpora.models import Corpus, Document
from corpora.tasks import notice_publications
from storysite.jobs import bundles, runner, tasks, training
from storysite.jobs.live import live_model
from storysite.jobs.models import Heartbeat, Job, Subject
from storysite.jobs.training import Trained
from tests.services import eventually

meanwhile = []


def count_documents(subject, previous, progress):
    count = Document.objects.released().filter(corpus__subject=subject).count()
    while meanwhile:
        meanwhile.pop()()
    return Trained({"count": np.array([count]), "note": "猫"}, load)


def load(bundle):
    return int(bundle["count"][0])


@pytest.fixture
def corpus(db, settings):
    settings.STORYSITE_TRAINERS = {"corpus": f"{__name__}.count_documents"}
    return Corpus.objects.create(slug="toy", name="Toy")


def add(corpus, name="a", **fields):
    return Document.objects.create(corpus=corpus, external_id=name, **fields)


def served(corpus):
    live = live_model(Subject.objects.get(key=corpus.subject_id), load)
    return live and live.model


def is_stale(corpus):
    return Subject.objects.stale().filter(key=corpus.subject_id).exists()


def ago(**time):
    return timezone.now() - timedelta(**time)


def fail():
    raise RuntimeError("out of tea")


def test_there_is_no_model_until_the_first_training(corpus, train):
    add(corpus)
    assert served(corpus) is None
    train(corpus)
    assert (served(corpus), is_stale(corpus)) == (1, False)


@pytest.mark.parametrize(
    "write",
    [
        lambda corpus: add(corpus, "b"),
        lambda corpus: corpus.documents.get().save(),
        lambda corpus: corpus.documents.get().delete(),
        lambda corpus: corpus.documents.filter(published=True).update(published=False),
        lambda corpus: corpus.documents.all().delete(),
        lambda corpus: Document.objects.bulk_create([Document(corpus=corpus, external_id="b")]),
        lambda corpus: Document.objects.bulk_update(corpus.documents.all(), ["category"]),
        lambda corpus: corpus.save(),
    ],
)
def test_every_way_of_writing_makes_the_model_stale(corpus, train, write):
    add(corpus)
    other = train(Corpus.objects.create(slug="other"))
    write(train(corpus))
    assert (is_stale(corpus), is_stale(other)) == (True, False)


def test_a_scheduled_publication_makes_the_model_stale_once(corpus, train):
    add(corpus, publish_at=timezone.now())
    train(corpus)
    notice_publications()
    assert is_stale(corpus)
    train(corpus)
    notice_publications()
    assert not is_stale(corpus)


def test_a_thousand_quick_edits_open_one_training_once_they_settle(corpus):
    for _ in range(1000):
        corpus.touch()
    tasks.sweep()
    assert not Job.objects.exists()
    Subject.objects.update(changed_at=ago(seconds=10))
    tasks.sweep()
    tasks.sweep()
    assert Job.objects.count() == 1


def test_endless_edits_do_not_put_training_off_for_ever(corpus):
    Subject.objects.update(stale_since=ago(minutes=6))
    corpus.touch()
    assert training.due().exists()


def test_an_edit_during_training_leaves_the_subject_stale(corpus, train):
    meanwhile.append(lambda: add(corpus))
    train(corpus)
    assert (served(corpus), is_stale(corpus)) == (0, True)


def test_a_task_delivered_twice_runs_once(corpus):
    job = training.open_training(corpus.subject_id)
    meanwhile.append(lambda: tasks.run_job(job.pk))
    tasks.run_job(job.pk)
    tasks.run_job(job.pk)
    assert corpus.subject.versions.count() == 1


@pytest.mark.parametrize(("deaths", "state"), [(1, "done"), (runner.MAX_ATTEMPTS, "failed")])
def test_a_dead_workers_job_is_taken_up_a_bounded_number_of_times(corpus, run_jobs, deaths, state):
    training.open_training(corpus.subject_id)
    Job.objects.update(state="running", attempts=deaths, lease_until=ago(seconds=1))
    run_jobs()
    assert Job.objects.get().state == state


@pytest.mark.django_db(transaction=True)
def test_a_long_job_keeps_its_lease(corpus, train, monkeypatch):
    def outlast_the_lease():
        Job.objects.update(lease_until=ago(seconds=1))
        eventually(
            lambda: not Job.objects.claimable() and Heartbeat.objects.filter(role="worker"), seconds=10
        )

    monkeypatch.setattr(runner, "RENEW_SECONDS", 0.05)
    meanwhile.append(outlast_the_lease)
    assert served(train(corpus)) == 0


def test_a_worker_that_lost_its_claim_publishes_nothing(corpus, run_jobs):
    training.open_training(corpus.subject_id)
    meanwhile.append(lambda: Job.objects.update(attempts=2))
    run_jobs()
    assert served(corpus) is None
    assert Job.objects.get().state == "running"


def test_a_failure_is_reported_keeps_the_old_model_and_is_retried_later(corpus, train, run_jobs):
    train(corpus)
    add(corpus)
    Subject.objects.update(changed_at=ago(minutes=1))
    job = training.open_training(corpus.subject_id)
    meanwhile.append(fail)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.error, served(corpus)) == ("failed", "RuntimeError: out of tea", 0)
    assert not training.due().exists()
    Job.objects.update(finished_at=ago(hours=1))
    assert training.due().exists()


def test_a_full_disk_leaves_no_partial_model(corpus, train, run_jobs, monkeypatch, settings):
    def no_space(*args, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    train(corpus)
    before = set(settings.STORYSITE_MODELS.iterdir())
    monkeypatch.setattr(os, "fsync", no_space)
    training.retrain(corpus.subject_id)
    run_jobs()
    assert "No space left" in Job.objects.first().error
    assert (served(corpus), set(settings.STORYSITE_MODELS.iterdir())) == (0, before)


@pytest.mark.parametrize("name", ["0.npy", bundles.VALUES, bundles.MANIFEST])
@pytest.mark.parametrize("damage", [lambda data: data[:-3], lambda data: data[:-1] + b"\7", None])
def test_a_damaged_model_gives_way_to_the_one_before_and_is_retrained(corpus, train, name, damage):
    train(corpus)
    add(corpus)
    path = train(corpus).subject.live.path / name
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    assert (served(corpus), is_stale(corpus)) == (0, True)
    assert served(train(corpus)) == 1


def test_a_rollback_holds_against_a_running_training_until_the_next_edit(corpus, train, run_jobs):
    first = train(corpus).subject.live
    add(corpus)
    train(corpus)
    training.retrain(corpus.subject_id)
    meanwhile.append(lambda: training.roll_back(first))
    run_jobs()
    assert (served(corpus), is_stale(corpus)) == (0, False)
    add(corpus, "b")
    assert is_stale(corpus)


def test_old_versions_and_orphaned_files_are_pruned(corpus, train, settings):
    paths = [train(corpus).subject.live.path for _ in range(training.KEPT_VERSIONS + 1)]
    assert [path.exists() for path in paths] == [False] + [True] * training.KEPT_VERSIONS
    for path in paths[1:]:
        os.utime(path, (0, 0))
    tasks.prune()
    assert paths[-1].exists()
    corpus.delete()
    tasks.prune()
    assert not any(path.exists() for path in paths)


def test_the_train_command_trains_what_is_stale_and_reports_failure(corpus, capsys):
    add(corpus)
    call_command("train")
    call_command("train")
    assert served(corpus) == 1
    assert capsys.readouterr().out.endswith("Every model is current.\n")
    meanwhile.append(fail)
    with pytest.raises(CommandError, match="out of tea"):
        call_command("train", all=True)


def test_admin_shows_a_runs_state_duration_and_error(corpus, run_jobs, admin_client):
    job = training.open_training(corpus.subject_id)
    meanwhile.append(fail)
    run_jobs()
    for address in ("/admin/jobs/job/", f"/admin/jobs/job/{job.pk}/change/"):
        page = admin_client.get(address).text
        assert all(fact in page for fact in ("failed", " s<", "out of tea"))

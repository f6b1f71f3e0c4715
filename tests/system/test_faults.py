"""What docs/operators.md promises under "Faults", against real processes."""

import json
from resource import RLIM_INFINITY, RLIMIT_FSIZE
from urllib.parse import urlsplit
from uuid import UUID, uuid4

import requests

from tests.services import eventually
from tests.system.processes import PASSWORD, articles, failures, traffic

EXPIRE_LEASES = "UPDATE jobs_job SET lease_until = created_at"  # Spares the test a minute's wait.


def live_version(site):
    return site.value("SELECT live_id FROM jobs_subject")


def is_current(site):
    return site.value("SELECT stale_since FROM jobs_subject") is None


def take_a_step(site):
    """The id of a story's step that the site acknowledged."""
    visitor = requests.Session()
    page = urlsplit(visitor.get(site.url("/read/nihon/1/-/")).url).path
    return UUID(site.submit(visitor, f"{page}choose/", page=2).headers["Location"].split("/")[4])


def read_and_click(site):
    """The key of a click that the site acknowledged."""
    listed, key = site.next_pages("d1"), uuid4().hex
    click = {"impression": listed["impression"], "item": listed["results"][0]["id"], "kind": "click"}
    site.post("reactions", key=key, **click).raise_for_status()
    return key


def test_killing_the_web_server_under_load_loses_no_acknowledged_reaction_or_step(site):
    web = site.start_web()
    with traffic(lambda: read_and_click(site)) as clicks, traffic(lambda: take_a_step(site)) as steps:
        eventually(lambda: len(clicks) > 30 and len(steps) > 30)
        assert failures(clicks + steps) == []
        site.kill(web)
    stored = {key for (key,) in site.sql("SELECT key FROM interactions_reaction")}
    stored |= {UUID(str(step)) for (step,) in site.sql("SELECT id FROM stories_step")}
    assert {outcome for outcome in clicks + steps if not isinstance(outcome, Exception)} <= stored


def test_a_large_import_and_a_killed_training_fail_no_request_and_the_work_is_finished(site):
    site.start_web()
    first = live_version(site)
    with traffic(lambda: read_and_click(site), visitors=2) as outcomes:
        site.import_records(articles(3000))
        worker = site.start_worker()
        site.start_scheduler()
        eventually(lambda: site.sql("SELECT 1 FROM jobs_job WHERE state = 'running'"))
        site.kill(worker)
        site.sql(EXPIRE_LEASES)
        site.start_worker()
        eventually(lambda: is_current(site), seconds=300)
        served = len(outcomes)
        eventually(lambda: len(outcomes) > served + 20)
    assert failures(outcomes) == []
    assert site.value("SELECT max(attempts) FROM jobs_job") == 2
    versions = site.sql("SELECT DISTINCT model_version FROM interactions_impression")
    assert {version for (version,) in versions} == {first, live_version(site)}


def test_an_import_whose_worker_is_killed_is_finished_with_no_duplicate(small_site):
    site = small_site
    site.create_admin()
    site.start_web()
    worker = site.start_worker()
    editor = site.log_in(PASSWORD)
    upload = {"file": ("pages.jsonl", "\n".join(map(json.dumps, articles(5000))))}
    preview = site.submit(editor, "/admin/corpora/documentupload/add/", upload, corpus=1, refresh_hours=0)
    [(job,)] = eventually(
        lambda: site.sql("SELECT id FROM jobs_job WHERE kind = 'preview' AND state = 'done'")
    )
    site.submit(editor, preview.headers["Location"], action="confirm", job=job)

    eventually(lambda: site.value("SELECT count(*) FROM corpora_document") > 30)
    site.kill(worker)
    assert site.value("SELECT count(*) FROM corpora_document") < 5000
    site.sql(EXPIRE_LEASES)
    site.start_worker()
    site.start_scheduler()
    eventually(lambda: site.value("SELECT state FROM jobs_job WHERE kind = 'import'") == "done")
    assert site.value("SELECT count(*) FROM corpora_document") == 5000
    assert site.value("SELECT count(*) FROM corpora_searchentry") == 5000


def test_a_thousand_edits_and_tasks_sent_twice_make_a_handful_of_trainings(large_site):
    site = large_site
    site.start_worker()
    site.start_worker()
    site.start_scheduler()
    site.start_scheduler()  # Every sweep, and so every job, is then sent twice.
    eventually(lambda: site.value("SELECT count(*) FROM jobs_heartbeat") == 2)
    site.manage("shell", "--command", "page = Document.objects.first()\nfor _ in range(1000): page.save()")
    eventually(lambda: is_current(site))
    assert 2 <= site.value("SELECT count(*) FROM jobs_job") <= 6
    assert site.value("SELECT max(attempts) FROM jobs_job") == 1


def test_with_no_room_for_the_database_visitors_read_and_logging_resumes_later(small_site):
    site = small_site
    web = site.start_web(processes=1)
    for _ in range(20):  # Until every thread has its connection.
        assert read_and_click(site)
    site.limit(web, RLIMIT_FSIZE, 0)
    assert site.get("/read/nihon/1/-/").status_code == 200
    unlogged = site.next_pages("d1")
    assert (unlogged["impression"], len(unlogged["results"])) == (None, 10)
    site.limit(web, RLIMIT_FSIZE, RLIM_INFINITY)
    assert read_and_click(site)
    assert site.value("PRAGMA integrity_check") == "ok"


def test_with_no_room_for_a_model_the_old_one_serves_and_the_failure_is_reported(large_site):
    site = large_site
    site.start_web()
    worker = site.start_worker()
    site.start_scheduler()
    eventually(lambda: site.value("SELECT count(*) FROM jobs_heartbeat") == 2)
    site.limit(worker, RLIMIT_FSIZE, 1000)
    site.import_records([{"id": "new", "text": "抹茶と和菓子。"}])
    [(error,)] = eventually(lambda: site.sql("SELECT error FROM jobs_job WHERE state = 'failed'"))
    assert error.startswith("OSError")
    assert site.next_pages("d1")["method"] == "default"
    assert len(list(site.home.glob("models/*"))) == 1
    site.limit(worker, RLIMIT_FSIZE, RLIM_INFINITY)
    site.import_records([{"id": "newer", "text": "煎茶と羊羹。"}])
    eventually(lambda: is_current(site))


def test_the_empty_messages_that_a_full_disk_leaves_do_not_stop_the_worker(small_site):
    site = small_site
    for number in range(3):
        (site.home / "broker" / f"0_{number}.celery.msg").touch()
    site.import_records([{"id": "new", "text": "抹茶と和菓子。"}])
    site.start_worker()
    site.start_scheduler()
    eventually(lambda: is_current(site))


def test_a_damaged_model_file_leaves_the_site_serving_and_is_replaced(small_site):
    site = small_site
    largest = max(site.home.glob("models/*/*.npy"), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:1000])
    site.start_web()
    assert site.next_pages("d1")["method"] == "untrained"
    site.start_worker()
    site.start_scheduler()
    eventually(lambda: site.next_pages("d1")["method"] == "default")


def test_without_redis_visitors_read_and_editors_save_and_training_catches_up(large_site, redis):
    site = large_site
    site.create_admin()
    site.start_web()
    site.start_worker()
    site.start_scheduler()
    eventually(lambda: site.value("SELECT count(*) FROM jobs_heartbeat") == 2)
    redis.stop()
    assert read_and_click(site)
    editor = site.log_in(PASSWORD)
    saved = site.submit(editor, "/admin/corpora/document/add/", corpus=1, title="茶", published="on")
    upload = {"file": ("tea.txt", "抹茶と和菓子。")}
    sent = site.submit(editor, "/admin/corpora/documentupload/add/", upload, corpus=1, refresh_hours=0)
    assert (saved.status_code, sent.status_code) == (302, 302)
    assert not is_current(site)
    redis.start()
    eventually(lambda: is_current(site) and not site.sql("SELECT 1 FROM jobs_job WHERE state != 'done'"))


def test_the_site_recovers_from_a_postgres_restart(large_site, postgres):
    site = large_site
    site.start_web()
    site.start_worker()
    site.start_scheduler()
    eventually(lambda: site.value("SELECT count(*) FROM jobs_heartbeat") == 2)
    assert read_and_click(site)
    postgres.stop()
    assert site.get("/healthz").status_code == 503
    postgres.start()
    assert all(read_and_click(site) for _ in range(10))
    site.import_records([{"id": "new", "text": "抹茶と和菓子。"}])
    eventually(lambda: is_current(site))

"""What docs/operators.md promises under "Faults", against real processes."""

from uuid import uuid4

from tests.services import eventually
from tests.system.processes import articles, failures, traffic

EXPIRE_LEASES = "UPDATE jobs_job SET lease_until = created_at"  # Spares the test a minute's wait.


def live_version(site):
    return site.value("SELECT live_id FROM jobs_subject")


def is_current(site):
    return site.value("SELECT stale_since FROM jobs_subject") is None


def read_and_click(site):
    """The key of a click that the site acknowledged."""
    listed, key = site.next_pages("d1"), uuid4().hex
    click = {"impression": listed["impression"], "item": listed["results"][0]["id"], "kind": "click"}
    site.post("reactions", key=key, **click).raise_for_status()
    return key


def test_killing_the_web_server_under_load_loses_no_acknowledged_reaction(site):
    web = site.start_web()
    with traffic(lambda: read_and_click(site)) as outcomes:
        eventually(lambda: len(outcomes) > 50)
        site.kill(web)
        eventually(lambda: failures(outcomes))
    acknowledged = {outcome for outcome in outcomes if isinstance(outcome, str)}
    assert len(acknowledged) > 50
    assert acknowledged <= {key for (key,) in site.sql("SELECT key FROM interactions_reaction")}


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
    site.start_web()
    site.start_worker()
    site.start_scheduler()
    eventually(lambda: site.value("SELECT count(*) FROM jobs_heartbeat") == 2)
    redis.stop()
    assert read_and_click(site)
    site.import_records([{"id": "new", "title": "新しい頁", "text": "抹茶と和菓子。"}])
    assert not is_current(site)
    redis.start()
    eventually(lambda: is_current(site))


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

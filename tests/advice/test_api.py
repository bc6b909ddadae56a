import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

import cddgen
from cddgen.advice.counsellor import Counsellor
from cddgen.advice.web.app import make_app
from cddgen.advice.web.desk import Desk
from experiments.benchmarks.advice_reading import labelled_profiles
from tests.helpers import coins

ADDRESS = "http://127.0.0.1:8000"


def client_of(model, **options):
    """It calls the application directly, with no socket."""
    return TestClient(make_app(Desk(Counsellor(model, **options)), "127.0.0.1"), ADDRESS)


@pytest.fixture(scope="module")
def client(model, title_model, onet):
    with client_of(model, titles=title_model, onet=onet) as client:
        yield client


def advice(client, **person):
    return client.post("/api/advice", json=person).raise_for_status().json()


def names(skills):
    return [own["name"] for own in skills]


def test_twenty_clients_get_the_answers_of_suggest(client, model, title_model, onet):
    texts = [own["text"] for own in labelled_profiles("tuning")[30:]]
    table = cddgen.suggest(model, [[text] for text in texts], titles=title_model, onet=onet)
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda text: advice(client, text=text), texts))
    for answer, row in zip(answers, table.itertuples(), strict=True):
        assert ";".join(names(answer["held"])) == row.recognized_items
        assert ";".join(names(answer["suggested"])) == row.suggested_items
        assert "".join(names(answer["professions"][:1])) == row.suggested_label


def test_corrections_outweigh_the_text(client):
    text = "Python, SQL, juggling, no Java"
    answer = advice(client, text=text, added=["Java"], removed=["sql", "juggling"])
    assert names(answer["held"]) == ["python", "java"]
    assert answer["denied"] == answer["unrecognized"] == []


def test_a_goal_comes_from_the_model_or_from_onet_or_is_unknown(client):
    assert advice(client, goal="Designers")["plan"]["profession"]["name"] == "designer"
    assert advice(client, goal="wireman")["onet"]["title"] == "Electricians"
    assert advice(client, text="welding")["plan"] is None


def test_completion(client):
    def complete(kind, text):
        return client.post("/api/complete", json={"kind": kind, "text": text}).json()["names"]

    assert complete("skill", "JS") == ["javascript"]
    assert complete("skill", "SQL") == ["sql", "sql server"]
    assert complete("goal", "elec") == ["Electricians", "Site Electrician"]


def test_titles_are_coded_as_by_normalize(client, title_model):
    rows = client.post("/api/titles", json={"titles": ["ETL developer", ""]}).json()["titles"]
    assert rows[0]["code_1"] == title_model.normalize(["ETL developer"]).code_1[0]
    assert not rows[1]["code_1"]


def test_a_model_without_professions_or_titles():
    client = client_of(coins([["tea", "milk"]] * 9))
    answer = advice(client, text="tea")
    assert (answer["professions"], answer["companions"]) == ([], ["milk"])
    assert "--titles" in client.post("/api/titles", json={"titles": ["cook"]}).json()["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": ADDRESS, "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "other.example:8000", "Origin": "http://other.example:8000"}, 403),
    ],
)
def test_other_sites_are_refused(client, headers, status):
    assert client.post("/api/advice", json={}, headers=headers).status_code == status


@pytest.mark.parametrize(
    "body", [b"{secret", b'{"txet": "secret"}', b'{"top": "secret"}', b'{"text": "secret\\ud800"}']
)
def test_a_bad_request_gets_a_message_that_does_not_repeat_it(client, body):
    response = client.post(
        "/api/advice", content=body, headers={"Content-Type": "application/json"}
    )
    assert response.status_code == 422
    assert "secret" not in response.json()["error"]


def test_what_is_too_large_is_refused(client):
    assert "50000" in client.post("/api/advice", json={"text": "x" * 50_001}).json()["error"]
    response = client.post("/api/document", content=bytes(10 * 2**20 + 1))
    assert (response.status_code, "10 MB" in response.json()["error"]) == (413, True)


def test_a_failure_is_logged_without_what_was_typed(client, monkeypatch, caplog):
    monkeypatch.setattr(Desk, "advise", lambda _, text, **rest: {}[text])
    typed = "secret"
    assert client.post("/api/advice", json={"text": typed}).status_code == 500
    assert "KeyError" in caplog.text
    assert typed not in caplog.text


def test_a_missing_extra_is_named(cli, model_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    code, _, err = cli("serve", model_path)
    assert (code, "pip install '.[serve]'" in err) == (2, True)


def test_a_port_in_use_is_explained(cli, model_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = cli("serve", model_path, "--port", taken.getsockname()[1])
    assert (code, "Choose another --port" in err) == (2, True)

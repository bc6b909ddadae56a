import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from cddgen.advice.counsellor import Counsellor
from cddgen.advice.queries import read_queries
from cddgen.advice.reasons import Explainer
from cddgen.advice.terminal import as_lines
from tests.helpers import coins, item_sets


def explained(model, text, goal=None, ticked=(), **options):
    counsellor = Counsellor(model, **options)
    (answer,) = counsellor.answers(read_queries(model, None, [text]), goal and {"label": goal})
    return answer, Explainer(counsellor).reasons(answer, ticked)


def test_shares_are_those_of_the_profession_whoever_asks(model, profiles):
    designers = item_sets(profiles[profiles.label == "designer"])
    plans = [explained(model, text, "designer")[1].plan for text in ("figma", "spark, scala")]
    assert len({tuple((own.name, own.share) for own in plan.required) for plan in plans}) == 1
    for own in plans[0].required:
        real = sum(own.name in skills for skills in designers) / len(designers)
        assert own.share == pytest.approx(real, abs=0.1)


def test_what_is_required_stands_apart_from_what_goes_with_the_person(model):
    answer, reasons = explained(model, "spark, scala, git, css", "designer", ticked=["figma"])
    plan, shares = reasons.plan, {own.name: own.share for own in reasons.plan.required}
    assert {"hadoop", "hive"} <= set(reasons.companions) - set(shares)
    assert not set(reasons.companions) & set(shares)
    held = sum(shares.get(name, 0) for name in answer.reading.held)
    assert plan.fit == pytest.approx(held / sum(shares.values()), abs=0.01)
    assert plan.fit_after - plan.fit == pytest.approx(
        shares["figma"] / sum(shares.values()), abs=0.01
    )
    assert plan.profession.pointing_skills == ["css"]
    assert reasons.professions[0].name == "data engineer"
    assert set(reasons.professions[0].pointing_skills) == {"spark", "scala"}
    assert any(line.endswith("  css (held)") for line in as_lines(answer, reasons))


def test_no_share_is_given_of_a_skill_that_too_few_of_a_profession_hold():
    cooks = [["knives", "excel"]] * 5 + [["knives"]] * 15
    clerks = [["excel", f"form {n % 200}"] for n in range(1000)]
    table = pd.DataFrame({"items": cooks + clerks, "label": ["cook"] * 20 + ["clerk"] * 1000})
    model = coins(table, items="items", labels="label", settings={"min_count": 5})
    knives, excel = explained(model, "knives", "cook")[1].plan.required
    assert (knives.share, excel.name, excel.share) == (pytest.approx(1, abs=0.05), "excel", None)


def test_reasons_as_columns(model):
    advice = cddgen.suggest(model, [["figma", "git"], ["welding"]], reasons=True)
    assert advice.plan_for.tolist() == ["designer", ""]
    assert advice.pointing_items.tolist() == ["figma", ""]
    assert "photoshop" in advice.required_items[0].split(";")
    assert advice.required_items[0].count(";") == advice.required_shares[0].count(";")


def test_onet_advises_on_a_profession_that_the_model_lacks(model, onet):
    def advice(text, **labels):
        return cddgen.suggest(model, given=[text], labels=labels, onet=onet).iloc[0]

    row = advice("Excel, AutoCAD", label="Senior Electrican")
    assert (row.source, row.onet_title) == ("O*NET", "Electricians")
    assert (row.suggested_items, row.suggested_probabilities) == ("Load Planner;Cable Sizer", "")
    assert (row.onet_tasks, row.onet_related) == ("Pull cables.;Test circuits.", "Ward Nurses")
    assert row.onet_preparation.startswith("Job Zone 3")
    assert advice("I am an ICU nurse").onet_title == "Ward Nurses"
    assert advice("I am a team player who knows git").source == "model"
    known = advice("git", label="pipeline wrangler")
    assert (known.source, known.read_as) == ("model", "pipeline wrangler=data engineer")
    with pytest.raises(UserError, match="Choose from"):
        advice("git", label="wizard")


def test_the_terminal_marks_and_credits_onet(model, onet):
    lines = as_lines(*explained(model, "Excel", "wireman", onet=onet))
    assert "From O*NET, not the model: Electricians (47-0001.00)" in lines
    assert "Technologies held: Microsoft Excel." in lines
    assert any("CC BY 4.0" in line for line in lines)


def test_another_folder_is_not_taken_for_onet(model, tmp_path):
    with pytest.raises(UserError, match="not O\\*NET's database"):
        cddgen.suggest(model, given=["git"], onet=tmp_path)

import numpy as np
import pandas as pd

from experiments import judging
from tests.experiments.running import scored, start


def test_job_titles_and_the_judging_sheet(tmp_path, capsys):
    results = start("job_titles", tmp_path)
    assert results["default on made_up"]["top1"] > 0.8
    assert results["default on made_up"]["changed_by_salary"] < 0.1
    assert results["tfidf on made_up"]["mrr"] > 0.7
    assert (tmp_path / "tsne_default_made_up.png").exists()
    again = scored(capsys, tmp_path, "--run=default")["default"]["made_up"]
    assert again.items() <= results["default on made_up"].items()

    answers = pd.read_csv(tmp_path / "answers.csv")
    answers[["title"]].assign(occupation="Astronaut").to_csv(tmp_path / "theirs.csv", index=False)
    flags = [f"--out={tmp_path}", f"--outside={tmp_path / 'theirs.csv'}", "--per-band=3"]
    judging.main(["sheet", str(tmp_path / "answers.csv"), *flags])
    sheet = pd.read_csv(tmp_path / "sheet.csv")
    assert list(sheet) == ["item", "title", "occupation", "best"]
    assert 0 < (sheet.groupby("item").occupation.first() == "Astronaut").mean() < 1
    best = sheet.occupation == sheet.title.map(answers.set_index("title")["default"])
    sheet.assign(best=best.map({True: "x", False: ""})).to_csv(tmp_path / "a.csv", index=False)
    by_band, by_judge = judging.score_sheets(tmp_path / "key.csv", [tmp_path / "a.csv"])
    assert by_judge.average[["default", "outside"]].tolist() == [1, 0]
    assert (by_band.loc["default"] == 1).all()
    assert judging.bands_of(np.arange(1, 256))[[0, 1, 3, 7, 254]].tolist() == [1, 2, 3, 4, 8]

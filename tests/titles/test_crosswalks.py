import pandas as pd
import pytest

import cddgen

ONET_TO_ONET = [("15-1132.00", "A"), ("15-1132.00", "B"), ("15-1132.10", "B"), ("15-1132.10", "C")]
SOC_TO_ISCO = [("29-1141", "2221"), ("13-2011", "2411")]
ISCO_TO_OWN = [("0110", "army"), ("011", "officers"), ("11", "chiefs"), ("A1", "other")]


@pytest.mark.parametrize(
    ("pairs", "codes", "converted"),
    [
        (SOC_TO_ISCO, ["29-1141.00", "29-1141", "291141", 291141, 291141.0, "291141.0"], "2221"),
        (SOC_TO_ISCO, [" 29–1141", "29-1141.03", "29114103", "291141.00", "29 1141"], "2221"),
        (SOC_TO_ISCO, ["29-114", "29-1140", "2911410", "", None], ""),
        ([(291141, 2221)], ["29-1141.00", "29-1141"], "2221"),
        (ONET_TO_ONET, ["15-1132.00", "15113200"], "A;B"),
        (ONET_TO_ONET, ["15-1132.10", "151132.1"], "B;C"),
        (ONET_TO_ONET, ["15-1132", "151132"], "A;B;C"),
        (ONET_TO_ONET, ["15-1132.01"], ""),
        (ISCO_TO_OWN, ["0110", "110", 110, "110.0"], "army"),
        (ISCO_TO_OWN, ["11"], "chiefs"),
        (ISCO_TO_OWN, ["11.0", "1"], ""),
        (ISCO_TO_OWN, ["a1"], "other"),
        ([("001234", "x"), ("001235", "y")], ["1234", "001234"], "x"),
    ],
)
def test_a_code_matches_however_it_is_written(pairs, codes, converted):
    data = pd.DataFrame({"soc": pd.Series(codes, dtype=object)})
    result = cddgen.titles.convert(data, "soc", pd.DataFrame(pairs, columns=["old", "new"]))
    assert result.converted_codes.tolist() == [converted] * len(codes)
    assert set(result.converted_count) == {len(converted.split(";")) if converted else 0}


def test_the_columns_of_a_crosswalk():
    crosswalk = pd.DataFrame({"Old code": ["1", "2"], "Old title": "x", "New code": ["2", "3"]})

    def converted(crosswalk, **columns):
        result = cddgen.titles.convert(pd.DataFrame({"c": ["2"]}), "c", crosswalk, **columns)
        return result.converted_codes[0]

    assert converted(crosswalk) == "3"
    assert converted(crosswalk, source="new code") == converted(crosswalk, target="old code") == "1"
    assert converted(crosswalk, source="old code", target="old title") == "x"
    assert converted(crosswalk, target="new code") == "3"
    with pytest.raises(cddgen.UserError, match="--from and --to"):
        converted(crosswalk.assign(code="9"))


def test_a_crosswalk_that_seems_to_run_the_other_way_is_refused():
    crosswalk = pd.DataFrame(SOC_TO_ISCO, columns=["soc", "isco"])
    with pytest.raises(cddgen.UserError, match="--from 'isco' or --from 'soc'"):
        cddgen.titles.convert(pd.DataFrame({"code": ["2221", "9999"]}), "code", crosswalk)


def test_a_crosswalk_with_headings_and_footnotes(tmp_path):
    rows = [
        "Bureau of Made-Up Statistics,,,,",
        "Crosswalk of each 2010 code to 2018,,,,",
        ",,,,",
        "2010 SOC Code,2010 SOC Title,part,2018 SOC Code,2018 SOC Title",
        "11-1011,Chiefs,,11-1011,Chiefs",
        "15-1132 ,Developers,*,15-1252,Developers",
        "15-1132 ,Developers,*,15-1253,Testers",
        "29-1141,Nurses,,29-1141,Nurses",
        "* Only a part of the occupation.,,,,",
    ]
    (tmp_path / "walk.csv").write_text("\n".join(rows))
    data = pd.DataFrame({"soc": ["151132", "11-1011.03"]})
    converted = cddgen.titles.convert(data, "soc", tmp_path / "walk.csv")
    assert converted.converted_codes.tolist() == ["15-1252;15-1253", "11-1011"]


def test_the_command_counts_the_rows_that_found_nothing(cli, tmp_path):
    (tmp_path / "walk.csv").write_text("soc code,isco code\n29-1141,2221\n")
    (tmp_path / "data.csv").write_text("id,soc\n01,291141\n02,99-9999\n03,\n04,99-9999\n")
    flags = "--column", "soc", "--crosswalk", tmp_path / "walk.csv"
    _, out, messages = cli("titles", "convert", tmp_path / "data.csv", *flags)
    assert out.splitlines()[1:3] == ["01,291141,2221,1", "02,99-9999,,0"]
    assert messages == (
        "2 of 4 rows found nothing in the crosswalk's column 'soc code', "
        "with codes such as '99-9999'. Another 1 had no code.\n"
    )

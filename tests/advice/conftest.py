import pytest

CODE = "O*NET-SOC Code"
SPARKS, NURSES, DATA = "47-0001.00", "29-0001.00", "15-0001.00"
TABLES = {
    "Occupation Data": [
        (CODE, "Title", "Description"),
        (SPARKS, "Electricians", "They wire buildings."),
        (NURSES, "Ward Nurses", "They care for the sick."),
        (DATA, "Data Engineers", "They move data."),
    ],
    "Alternate Titles": [
        (CODE, "Alternate Title"),
        (SPARKS, "Wireman"),
        (SPARKS, "Team Player"),
        (NURSES, "ICU Nurse (Intensive Care Unit Nurse)"),
        (DATA, "Pipeline Wrangler"),
    ],
    "Sample of Reported Titles": [(CODE, "Reported Job Title"), (SPARKS, "Site Electrician")],
    "Technology Skills": [
        (CODE, "Example", "Commodity Title", "Hot Technology", "In Demand"),
        (SPARKS, "Microsoft Excel", "Spreadsheets", "Y", "N"),
        (SPARKS, "Autodesk AutoCAD", "Drawing", "Y", "N"),
        (SPARKS, "Cable Sizer", "Sums", "N", "N"),
        (SPARKS, "Load Planner", "Sums", "N", "Y"),
    ],
    "Task Statements": [(CODE, "Task"), (SPARKS, "Pull cables."), (SPARKS, "Test circuits.")],
    "Related Occupations": [(CODE, f"Related {CODE}"), (SPARKS, NURSES)],
    "Job Zones": [(CODE, "Job Zone"), (SPARKS, "3")],
}


@pytest.fixture(scope="session")
def onet(tmp_path_factory):
    """A made-up database in O*NET's layout."""
    folder = tmp_path_factory.mktemp("onet")
    for name, rows in TABLES.items():
        (folder / f"{name}.txt").write_text("".join("\t".join(row) + "\n" for row in rows))
    return folder

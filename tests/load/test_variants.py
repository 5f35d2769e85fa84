"""However a file was saved, it gives the clean file's tables. PORCHLIGHT_VARIANTS tries more."""

import os
from random import Random

import pytest

from scoring.errors import PorchlightError
from scoring.load.load import load_source
from scoring.settings.workspace import Settings, Workspace
from scoring.store.schema import stored_tables
from tests.hmis_export import FILES
from tests.load.saving import Style

VARIANTS = int(os.environ.get("PORCHLIGHT_VARIANTS", 8))
CLEAN = {
    "alerts": {
        "export": """\
alert_id,opened_at,closed_at,latitude,longitude,channel,provider,outcome,location_text
007,2024-03-04 22:15,2024-03-15 09:00,51.5,-0.125,web,Côte team,found,"By the café, ""Joe's\"""
008,2024-03-31 00:05,,51.25,0.5,phone,North,,Under the bridge; north side
0090,2024-10-27 12:30,2024-11-01 00:30,,,app,North,not_found,
A-1,2024-12-01 12:00,2024-12-01 13:00,51.125,-0.004,,,duplicate,£5 | a tent
"""
    },
    "weather": {
        "export": """\
observed_at,temperature (°C),precipitation (mm),wind_speed (km/h)
2024-03-04 00:00,-1.5,0.0,12.25
2024-03-04 12:00,4.125,,7.0
2024-03-05 13:00,,1.2,36.0
"""
    },
    "hifis": {
        "export": """\
ClientID,ConsentType,DOB,Gender,FamilyID,ServiceType,DateStart,DateEnd,MonthlyAmount,ClientWeightKG
007,Explicit,1950-02-03,Femme âgée,01,Stay,2024-03-04 22:15,2024-03-15 09:00,,70.5
007,Explicit,1950-02-03,Femme âgée,01,Income,2024-03-05,,1200.75,70.5
7,Explicit,1969-12-31,Male,01,Stay,2024-04-01 00:30,,,
008,Declined,1990-01-01,Male,,Stay,2024-04-02 12:00,,,
0090,Explicit,2005-06-07,,,Food Bank,2024-02-29 12:00,,,81.0
"""
    },
    "survey": {
        "export": "id,target,mood,sleep hours,lives\n"
        + "".join(
            f"{row:03},{row % 2},{row % 3 or ''},{row % 4}.25,{['Café', 'Rue'][row % 5 > 1]}\n"
            for row in range(20)
        )
    },
    "hmis": {
        name: text.replace('"1,200.50"', "1200.50")
        .replace(",900,", ",900.0,")
        # Two digits cannot give a year of birth that is over a century ago.
        .replace("1850", "1935")
        for name, text in FILES.items()
    },
}


def tables(loader, source, files, **options):
    for name, content in files.items():
        (loader.folder / f"{name}.csv").write_bytes(content)
    path = loader.folder if source == "hmis" else loader.folder / "export.csv"
    own = [table for table in stored_tables() if table.meta.get("source") == source]
    loader.warehouse.execute(";".join(f"delete from {table}" for table in [*own, "raw.loads"]))
    workspace = Workspace(loader.folder, Settings(timezone="Europe/London"))
    summary = load_source(workspace, loader.warehouse, source, path, **options)
    columns = "columns(lambda name: name not in ('row_number', 'fingerprint'))"
    found = {str(table): loader.rows(f"select {columns} from {table}") for table in own}
    return found, summary.from_on, summary.through_on, summary.rows_set_aside


@pytest.mark.parametrize("source", CLEAN)
def test_every_variant_gives_the_clean_tables(loader, source):
    clean = tables(loader, source, {name: text.encode() for name, text in CLEAN[source].items()})
    assert any(clean[0].values()) and clean[-1] == 0
    for seed in range(VARIANTS):
        style = Style.draw(Random(f"{source} {seed}"))
        # A questionnaire's answers are stored in the order of its columns.
        style.is_reversed &= source != "survey"
        files = {name: style.save(text) for name, text in CLEAN[source].items()}
        try:
            found = tables(loader, source, files)
        except PorchlightError as error:
            # The one thing that a file can leave open.
            assert "--date-order" in str(error) and style.date_order, (str(error), style)
            found = tables(loader, source, files, date_order=style.date_order)
        assert found == clean, style

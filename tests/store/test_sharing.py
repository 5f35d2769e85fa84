import grp
import os
import stat

import pytest

# Root may give a file to any group, and anyone else only to their own.
GROUP = grp.getgrgid(1 if os.geteuid() == 0 else max(os.getgroups(), default=os.getegid()))


def access(space):
    folder = space.root / "published"
    return {
        str(path.relative_to(folder)): (stat.S_IMODE(path.stat().st_mode), path.stat().st_gid)
        for path in (folder, *folder.rglob("*"))
    }


def test_one_audience_is_shared_until_the_setting_goes(scored):
    scored.set_task("alert_referral", audience="auditors")
    private = (scored.root / "scoring.yml").read_text()
    scored.write("scoring.yml", f"{private}share: {{auditors: {GROUP.gr_name}}}")
    scored.root.chmod(0o700)
    assert f"cannot reach its copy through {scored.root}." in scored.score("publish")
    # Forgetting writes the files anew.
    scored.score("forget", "alerts", scored.value("select max(entity_id) from scored.latest"))
    found = access(scored)
    assert {"auditors.duckdb", "report/auditors/index.html", "porchlight.duckdb"} <= found.keys()
    for name, (mode, group) in found.items():
        if name in {".", "parquet", "report"}:
            assert (mode, group) == (0o710, GROUP.gr_gid)
        elif "auditors" in name:
            assert (mode, group) == (0o640 if "." in name else 0o750, GROUP.gr_gid), name
        else:
            assert not mode & 0o077, name
    assert not (scored.root / "warehouse").stat().st_mode & 0o077

    scored.write("scoring.yml", private)
    scored.execute("delete from meta.erasures")  # in place of a build
    scored.score("publish")
    assert not any(mode & 0o066 for mode, _ in access(scored).values())


@pytest.mark.parametrize(
    ("setting", "problem"),
    [("porchlight: no-such-group", "is not a Unix group"), ("porchlite: staff", "'porchlight'?")],
)
def test_a_mistaken_setting_shares_nothing(scored, setting, problem):
    before = access(scored)
    with (scored.root / "scoring.yml").open("a") as settings:
        settings.write(f"share: {{{setting}}}")
    assert problem in scored.score("publish", code=1)
    assert access(scored) == before

from scoring.demo.shelter import write_export


def test_the_same_seed_writes_the_same_export(tmp_path):
    first, again, other = (
        write_export(tmp_path, seed=seed, clients=50).read_bytes() for seed in (1, 1, 2)
    )
    assert first == again != other


def test_it_has_all_three_kinds_of_user_and_fills_the_papers_features(scored_shelter):
    rows = scored_shelter.frame("from features.client_timestep")
    assert len(rows.filter(rows["episodes_total"] >= 4)) > 50
    assert 0.02 < rows["is_chronic"].mean() < 0.2
    assert rows["stay_days_365d"].median() < 40
    only_in_hmis = {"race", "prior_situation", "exit_destination", "has_disabling_condition"}
    constant = {name for name in rows.columns if rows[name].n_unique() == 1}
    assert {name for name in constant if "reported_" not in name} == only_in_hmis | {"shelter_type"}

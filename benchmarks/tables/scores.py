"""The tables of F1. Rows that name a paper hold its published figures."""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.tables.cells import Rows, bsnlp, difference, f1, over_seeds, result, seeds, tenths
from xlmr_transfer.report.projection import table_2

W, S = "W (wikiner-gold)", "S (slavicner)"
AFRICAN = ["ha", "ig", "ny", "sn", "sw", "xh", "yo", "zu"]
LANGUAGES = {"ha": "Hausa", "yo": "Yoruba", "zu": "Zulu", "sl": "Slovene", "de": "German", "it": "Italian"}
LANGUAGES |= {"en": "English", "es": "Spanish", "mean": "Mean", "all": "Mean"}


def _of_best(run: dict, test: str, lang: str) -> dict:
    return run["tests"][test][lang][run["best"]]


def _slavic(test: str, lang: str) -> list[float]:
    return [100 * _of_best(run, test, lang)["f1"] for run in seeds("slavic_best")]


def _african(lang: str) -> list[float]:
    return [row["f1"][lang] for row in result("masakhaner").values()]


def headlines() -> Rows:
    yield ["Entity F1", "Ours", "Published best"]
    yield ["six Slavic languages, on Wikipedia text (`slavic_best.py`)", over_seeds(_slavic(W, "mean")), "85.7"]
    yield ["of those Belarusian, which has no labels", over_seeds(_slavic(W, "be")), "84"]
    yield ["eight African languages, from English labels (`masakhaner.py`)", over_seeds(_african("mean")), "70.3"]


def slavic_wikipedia() -> Rows:
    languages = ["bg", "cs", "ru", "sl", "uk", "be"]
    yield ["W", *languages, "mean"]
    yield ["ours", *tenths(*(fmean(_slavic(W, lang)) for lang in languages)), over_seeds(_slavic(W, "mean"))]
    yield ["the embedding paper's best", "85", "90", "84", "85", "86", "84", "85.7"]


def slavic_news() -> Rows:
    variants = zip(*(_of_best(run, S, "mean")["bsnlp"].values() for run in seeds("slavic_best")), strict=True)
    yield ["Mean of bg cs ru sl uk", "S: BSNLP", "S: entity F1", "`us_election_2020`: entity F1"]
    yield [
        "ours",
        " / ".join(tenths(*(100 * fmean(scores["f1"] for scores in runs) for runs in variants))),
        *(over_seeds(_slavic(test, "mean")) for test in (S, "slavicner@us_election_2020")),
    ]
    yield ["the embedding paper's best, of unstated variant and types", "86.4", "", ""]


def slavic_budgets() -> Rows:
    yield ["Run", "Words read", "Minutes of training", "Development", "W", "S"]
    runs = {f"seed {run['settings']['seed']}": run for run in seeds("slavic_best")}
    for name, run in (runs | {"seed 0, more words": result("slavic_more_words")}).items():
        (stage,), on_tests = run["stages"], (f1(_of_best(run, test, "mean")) for test in (W, S))
        development = tenths(100 * run["selection"][run["best"]])
        yield [name, f"{stage['words']:,}", f"{stage['seconds'] / 60:.0f}", *development, *on_tests]


def students() -> Rows:
    four, one = result("slavic_small"), result("slavic_small_one_layer")
    yield ["Entity F1", "Teacher", "Four layers", "One layer"]
    for test in (W, S):
        means = [run["tests"][test]["mean"] for run in (four, one)]
        yield [test[0], f1(means[0]["teacher"]), *(f1(mean["student"]) for mean in means)]


def african() -> Rows:
    yield ["Entity F1, whole test sets", *AFRICAN, "mean"]
    yield ["ours", *tenths(*(fmean(_african(lang)) for lang in AFRICAN)), over_seeds(_african("mean"))]
    yield from ([f"ours, {seed}", *tenths(*row["f1"].values())] for seed, row in result("masakhaner").items())
    yield ["published: zero-shot mDeBERTa-v3", *tenths(71.7, 59.3, 79.5, 35.2, 87.7, 24.0, 36.0, 43.9, 54.7)]
    yield ["published: T-Projection", *tenths(72.7, 71.4, 77.2, 74.9, 84.5, 72.3, 42.7, 66.7, 70.3)]


def african_ladder() -> Rows:
    yield ["Step", "Mean F1", "Gain"]
    for rungs in zip(*(run["ladder"] for run in seeds("masakhaner")), strict=True):
        scores, is_first = [rung["scores"]["masakhaner"] for rung in rungs], not rungs[0]["against"]
        gain = "" if is_first else over_seeds((100 * row["difference"]["value"] for row in scores), "+")
        yield ["+ " * (not is_first) + rungs[0]["step"], over_seeds(100 * row["f1"] for row in scores), gain]


def choice_without_labels() -> Rows:
    yield ["Mean F1", "`best/`", "The best arm for each language"]
    for name, runs in {"the eight, over the seeds": seeds("masakhaner"), "Czech": [result("project_xlmr")]}.items():
        tables = [(run["best"], table) for run in runs for table in run["tests"].values()]
        rows = [(best, arms) for best, table in tables for lang, arms in table.items() if lang != "mean"]
        chosen = fmean(arms[best]["f1"] for best, arms in rows)
        highest = fmean(max(scores["f1"] for scores in arms.values()) for _, arms in rows)
        yield [name, *tenths(100 * chosen, 100 * highest)]


def african_cost() -> Rows:
    yield ["Run", "CPU minutes", "Peak MB"]
    yield from ([seed, str(row["cpu_minutes"]), f"{row['peak_mb']:,}"] for seed, row in result("masakhaner").items())


def african_surgery() -> Rows:
    (table,) = result("masakhaner_wechsel")["tests"].values()
    yield ["XLM-R", *table]
    for arm, name in {"control": "the donors alone", "wechsel": "+ M2"}.items():
        yield [name, *(f1(row[arm]) for row in table.values())]


def labelling_curve() -> Rows:
    curve = {size: points["default"] for size, points in result("labelling").items()}
    yield ["Sentences", *(LANGUAGES[lang] for lang in curve["0"])]
    for size in sorted(curve, key=int):
        yield [f"{int(size):,}", *tenths(*curve[size].values())]


def spelling() -> Rows:
    scores = result("spelling")["f1"]
    yield ["Entity F1", *scores]
    for lang, name in {"mean": "mean", "cs": "Czech"}.items():
        yield [name, *tenths(*(row[lang] for row in scores.values()))]


def calibration() -> Rows:
    kinds = result("spelling")["scores"]
    yield ["Entities scored", *kinds]
    for band in kinds["uncalibrated"]:
        cells = (bands[band] for bands in kinds.values())
        yield [band, *(f"{cell['mean score']:.2f}, {cell['right']:.0%} of {cell['entities']}" for cell in cells)]


def going_on() -> Rows:
    cases = result("going_on")
    (measures,) = cases["the parent"]
    yield ["Entity F1", *measures]
    for name, runs in cases.items():
        yield [name, *(over_seeds(run[measure] for run in runs) for measure in measures)]


def suggestion() -> Rows:
    means, languages = result("suggestion")["mean_f1"], ["ha", "zu", "all"]
    yield ["Labelled words", *(LANGUAGES[lang] for lang in languages)]
    points = {"none": "random, 0", "1,200 at random": "random, 1200", "1,200 by `suggest`": "doubt, 1200"}
    for name, point in (points | {"2,400 at random": "random, 2400"}).items():
        yield [name, *tenths(*(means[lang][f"{point} words"] for lang in languages))]


def _as_the_paper_trains() -> Iterator[tuple[str, dict, str]]:
    """Each row's title, run and arm."""
    default, fasttext = result("embedding_paper").values()
    arms = {"Polish alone": "donors", "control": "control", "baseline": "baseline", "M1": "cognates"}
    yield from ((title, default, arm) for title, arm in (arms | {"M2": "wechsel-k5"}).items())
    yield "M2, fastText vectors", fasttext, "wechsel-k5"


def embedding_paper() -> Rows:
    published = {"baseline": "79, 82", "cognates": "84.5, 84", "wechsel-k5": "85.5, 86"}
    yield ["Entity F1", "W, sl", "W, uk", "W, from the control", "S", "S: BSNLP", "paper: W, S"]
    for title, run, arm in _as_the_paper_trains():
        (sl, uk, mean), news = (row[arm] for row in run["tests"][W].values()), run["tests"][S]["mean"][arm]
        yield [title, f1(sl), f1(uk), difference(mean), f1(news), bsnlp(news), published.get(arm, "")]


def by_pieces() -> Rows:
    yield ["W, mean of sl and uk", "Entity F1", "Pieces that are right", "F1 of pieces, without O"]
    for title, run, arm in _as_the_paper_trains():
        means = (100 * fmean(row[kind] for row in run["pieces"][arm].values()) for kind in ("all", "without O"))
        yield [title, f1(run["tests"][W]["mean"][arm]), *tenths(*means)]


def surgery_from_polish() -> Rows:
    published = {"baseline": "78.7, 83.0", "cognates": "84.0, 84.4", "wechsel-k5": "85.7, 86.4"}
    tests = result("surgery_pl")["tests"]
    yield ["Method", *tests[W], "from the control", "S: entity F1", "S: BSNLP", "paper: W, S"]
    for arm, mean in tests[W]["mean"].items():
        on_w, on_s = (f1(row[arm]) for row in tests[W].values()), tests[S]["mean"][arm]
        yield [f"`{arm}`", *on_w, difference(mean), f1(on_s), bsnlp(on_s), published.get(arm, "")]


def cognates() -> Rows:
    kinds = ("with_no_threshold", "spelling_alone", "vectors_alone")
    yield ["Pair", "Words", "Answered", "Right, of those", "Right, of all", "Spelling alone", "Vectors alone"]
    for pair in ("bg-pl", "ru-uk"):
        parts = [part for name, part in result("cognates").items() if name.startswith(pair)]
        words, answered, right = (sum(part["induced"][key] for part in parts) for key in ("words", "answered", "right"))
        shares = (sum(part[kind]["right"] for part in parts) / words for kind in kinds)
        yield [pair, str(words), str(answered), *(f"{share:.0%}" for share in (right / answered, *shares))]


def projection() -> Rows:
    yield ["Tagger", "F1", "Zero-shot XLM-R", "Difference", "File"]
    for title, name, arm in [
        ("Czech over `wmt-news`: XLM-R", "project_xlmr", "xlmr"),
        ("Czech over `wmt-news`: bi-LSTM (the paper: 63.4)", "project_bilstm", "bilstm"),
        ("Slovene over `ntrex`: bi-LSTM", "project_sl_ntrex", "bilstm"),
        ("Slovene over `bible-nt`: bi-LSTM", "project_sl_bible", "bilstm"),
        ("Dutch by cheap translation: bi-LSTM", "cheap_translation", "translation"),
        ("Dutch over `ntrex`: bi-LSTM", "cheap_translation", "bilstm"),
        ("Dutch by inverted-index vectors", "cheap_translation", "inverted-index"),
    ]:
        ((arms,),) = (table.values() for table in result(name)["tests"].values())
        yield [title, f1(arms[arm]), f1(arms["control"]), difference(arms[arm]), f"`{name}.json`"]


def projection_study() -> Rows:
    published = {"ntrex": "Europarl: 63.4, 69.9 (1)", "bible-nt": "Watchtower: 20.5, 22.0 (7)"}
    header, *rows = ([text, *scores] for text, _, _, *scores in table_2(result("projection_study")))
    yield [*header, "paper: n = 3, best (n)"]
    yield from ([f"`{text}`", *scores, published[text]] for text, *scores in rows)


def study_choices() -> Rows:
    cases = result("projection_study")["cases"]
    yield ["Development F1", *(f"`{case['parallel']}`" for case in cases)]
    for title, points in {
        "1, 2, 3 and more sources": lambda case: case["orders"][case["best_order"]],
        "half the text, by coverage, confidence, chance": lambda case: [row[1] for row in case["selection"].values()],
        "votes weighted by nothing, link, tagger, both": lambda case: case["weights"].values(),
    }.items():
        yield [title, *(", ".join(map(f1, points(case))) for case in cases)]


def gold_through_links() -> Rows:
    yield ["Into", "From", "With repair", "Plain vote"]
    for target in ("de", "it"):
        for sources, row in result(f"projection_{target}")["sources"].items():
            yield [LANGUAGES[target], ", ".join(map(LANGUAGES.get, sources.split("+"))), *tenths(*row.values())]


def supervised_bilstm() -> Rows:
    yield ["Polish", "bi-LSTM", "XLM-R", "Difference"]
    for test, table in result("bilstm_baseline")["tests"].items():
        yield [test[0], f1(table["pl"]["bilstm"]), f1(table["pl"]["control"]), difference(table["pl"]["bilstm"])]

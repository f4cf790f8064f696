"""Seasons drawn from each model's own prior, written apart from the models, and how well a fit finds the truth."""

from dataclasses import replace

import numpy as np

from seedline.models.chapters import Chapter, Meetings
from seedline.models.inference import blend, daily, market, poisson, score_priors, tape
from seedline.models.leagues import LEAGUES
from seedline.models.odds import logistic, logit
from seedline.models.scoring import LINE_TAILS, outcomes
from seedline.models.teams import Team

USUAL, SPORT = LEAGUES["epl"].drift, LEAGUES["epl"].scoring
TEAMS, WEEKS = 20, (28, 12)  # of the season before, and of this one so far
IS_HOSTED = np.arange(TEAMS // 2) > 0  # one game a week is neutral


def _centred(values):
    return values - values.mean(axis=-1, keepdims=True)


def _chapter(random, year, clubs, weeks, observe):
    sides = np.array([random.permutation(TEAMS).reshape(2, -1) for _ in range(weeks)])
    week, home, away = np.repeat(np.arange(weeks), TEAMS // 2), sides[:, 0].ravel(), sides[:, 1].ravel()
    hosted = np.tile(IS_HOSTED, weeks)
    games = Meetings(
        np.datetime64(f"{year}-08-01") + 7 * week,
        week,
        home,
        away,
        hosted,
        *observe(week, home, away, hosted),
        week < 0,
        np.nan * week,
    )
    return Chapter(year, tuple(Team(str(club), str(club)) for club in clubs), weeks, games)


def _walk(random, first, gamma, sigma, weeks):
    path = [first]
    for _ in range(weeks - 1):
        path.append(gamma * path[-1] + random.normal(0, sigma, TEAMS))
    return np.array(path)


def market_truth(random, job):
    """Three clubs are promoted, and a place in the list of teams says nothing about a club."""
    true = {name: getattr(USUAL, name) * np.exp(random.normal(0, market.DOUBTS[name])) for name in market.SIGMAS}
    true["gamma_week"] = random.normal(USUAL.gamma_week, market.DOUBTS["gamma_week"])
    true["gamma_season"] = logistic(random.normal(logit(np.array(USUAL.gamma_season)), market.DOUBTS["gamma_season"]))
    grounds, clubs = random.normal(0, true["sigma_home"], TEAMS + 3), np.arange(TEAMS)
    advantage = random.normal(USUAL.home_advantage, market.HOME_DOUBT * true["sigma_game"])
    first, chapters = random.normal(0, true["sigma_start"], TEAMS), []
    for year, weeks in enumerate(WEEKS, 2000):
        theta, homes = _walk(random, first, true["gamma_week"], true["sigma_week"], weeks), advantage + grounds[clubs]

        def observe(week, home, away, hosted, theta=theta, homes=homes):
            edge = random.normal(hosted * homes[home] + theta[week, home] - theta[week, away], true["sigma_game"])
            return edge, np.zeros((len(edge), 2))

        chapters.append(_chapter(random, year, clubs, weeks, observe))
        clubs = random.permutation(np.arange(3, TEAMS + 3))
        carried = random.normal(true["gamma_season"] * theta[-1, clubs % TEAMS], true["sigma_season"])
        fresh = random.normal(USUAL.newcomer, market.NEWCOMER_SPREAD * true["sigma_season"], TEAMS)
        first = np.where(clubs < TEAMS, carried, fresh)
        advantage += random.normal(0, market.HOME_MOVE * true["sigma_game"])
    true |= {"home_advantage": homes.mean(), "home_advantages": homes, "strengths": _centred(theta)}
    return true, market.fit_chapters(chapters, USUAL, job)


def blend_truth(random, job):
    """One season, a round a week, drawn day by day. One line in ten is missing."""
    usual, size = blend.usual_values(USUAL), len(daily.PARAMETERS)
    true = dict(
        zip(daily.PARAMETERS, blend.parameters_at(usual + blend.DOUBTS * random.normal(size=(1, size)))[0], strict=True)
    )
    homes = random.normal(USUAL.home_advantage, tape.EFFECT_DOUBT) + random.normal(0, true["sigma_home"], TEAMS)
    lasting, form = random.normal(0, [[USUAL.sigma_start], [true["sigma_form"]]], (2, TEAMS))
    kept, weeks, path = np.exp(-7 / true["form_days"]), WEEKS[0], []

    def observe(week, home, away, hosted):
        nonlocal lasting, form
        lines, margins = np.zeros((2, len(week)))
        for games in np.arange(len(week)).reshape(weeks, -1):
            if path:
                lasting = lasting + random.normal(0, true["sigma_week"], TEAMS)
                form = kept * form + random.normal(0, true["sigma_form"] * np.sqrt(1 - kept**2), TEAMS)
            edge = (lasting + form)[home[games]] - (lasting + form)[away[games]] + hosted[games] * homes[home[games]]
            lines[games] = edge + true["sigma_game"] * random.standard_t(LINE_TAILS, len(games))
            surprise = random.normal(size=len(games))
            margins[games] = outcomes(SPORT).expected(np.array(0.5), -1) * 2 * lines[games] + SPORT.margin_sd * surprise
            lasting[home[games]] += true["reaction"] * surprise
            lasting[away[games]] -= true["reaction"] * surprise
            path.append(lasting + form)
        return np.where(random.random(len(week)) < 0.1, np.nan, lines), np.column_stack([margins, 0 * margins])

    chapter = _chapter(random, 2000, range(TEAMS), weeks, observe)
    true |= {"home_advantage": homes.mean(), "home_advantages": homes, "strengths": _centred(np.array(path))}
    return true, blend.fit_tape(tape.tape_of(LEAGUES["epl"], [chapter], *chapter.games.day[[0, -1]]), job)


def score_truth(random, job, *, is_dynamic):
    """The scores are drawn week by week, though the model reads the earlier season in longer steps."""
    unit, true = 1 / SPORT.log_odds_per_log_rate, {}
    for prefix, share, doubts in zip(
        ("sigma", "sigma_pace"), (1, score_priors.USUAL_PACE), score_priors.DOUBTS, strict=True
    ):
        for kind, doubt in zip(score_priors.KINDS, doubts, strict=True):
            true[f"{prefix}_{kind}"] = unit * share * getattr(USUAL, f"sigma_{kind}") * np.exp(random.normal(0, doubt))
    true["sigma_home"] = unit * score_priors.USUAL_HOME * USUAL.sigma_start * np.exp(random.normal(0, 0.6))
    grounds = _centred(random.normal(0, true["sigma_home"], TEAMS))
    intercept = random.normal(np.log(SPORT.mean), score_priors.INTERCEPT_DOUBT)
    advantage = unit * random.normal(USUAL.home_advantage, score_priors.HOME_DOUBT)
    firsts, chapters = (
        {prefix: random.normal(0, true[f"{prefix}_start"], TEAMS) for prefix in ("sigma", "sigma_pace")},
        [],
    )
    for year, weeks in enumerate(WEEKS if is_dynamic else WEEKS[:1], 2000):
        if chapters:
            intercept += random.normal(0, score_priors.INTERCEPT_MOVE)
            advantage += unit * random.normal(0, score_priors.HOME_MOVE)
        gamma = USUAL.gamma_week if is_dynamic else 1
        paths = {
            name: _centred(_walk(random, first, gamma, is_dynamic * true[f"{name}_week"], weeks))
            for name, first in firsts.items()
        }
        attack, defence = (paths["sigma"] + paths["sigma_pace"]) / 2, (paths["sigma"] - paths["sigma_pace"]) / 2
        true |= {"intercept": intercept, "home_advantage": advantage, "home_advantages": advantage + grounds}
        true |= {"attack": attack[: weeks if is_dynamic else 1], "defence": defence[: weeks if is_dynamic else 1]}

        def observe(week, home, away, hosted, attack=attack, defence=defence, true=true):
            ours = attack[week, home] - defence[week, away] + hosted * true["home_advantages"][home]
            logs = true["intercept"] + np.column_stack([ours, attack[week, away] - defence[week, home]])
            return np.zeros(len(week)), 1.0 * random.poisson(np.exp(logs))

        chapters.append(_chapter(random, year, range(TEAMS), weeks, observe))
        firsts = {
            name: random.normal(USUAL.gamma_season * path[-1], true[f"{name}_season"]) for name, path in paths.items()
        }
    if not is_dynamic:
        chapters = [replace(chapters[0], weeks=1, games=replace(chapters[0].games, week=0 * chapters[0].games.week))]
    return true, poisson.fit_chapters(chapters, SPORT, USUAL, job, is_dynamic=is_dynamic)


TRUTHS = {
    "blend": blend_truth,
    "market": market_truth,
    "poisson-dynamic": lambda random, job: score_truth(random, job, is_dynamic=True),
    "poisson": lambda random, job: score_truth(random, job, is_dynamic=False),
}


def ranks(model, seasons, job):
    """For each quantity, the share of posterior draws below the truth: uniform, if the model is right."""
    random, shares = np.random.default_rng(0), {}
    for _ in range(seasons):
        true, fit = TRUTHS[model](random, job)
        for name, draws in (fit.parameters | fit.paths).items():
            if name in true:
                shares.setdefault(name, []).extend((draws < true[name]).mean(axis=0).ravel().tolist())
    return {name: np.array(values) for name, values in shares.items()}

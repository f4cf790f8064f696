"""`poisson`, André Vizzoni's model of one season's scores, and `poisson-dynamic`, which drifts and carries over."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from seedline.models.chapters import Chapter, Timeline, timeline_of
from seedline.models.errors import MissingDataError, NotConvergedError
from seedline.models.fit import PRESEASON_HINT, Diagnostics, Fit, Job
from seedline.models.inference.diagnostics import mixing
from seedline.models.inference.programs import run_chains
from seedline.models.inference.score_chain import Draws, Variant, run_chain
from seedline.models.inference.score_priors import KINDS, inputs_for
from seedline.models.inference.whitening import whiten
from seedline.models.league import Drift
from seedline.models.score_tables import fitted_level_shift, score_tables
from seedline.models.scoring import Scoring
from seedline.models.snapshot import Snapshot

WEEKS_A_STEP = 4  # in earlier seasons, whose scores cannot show anything quicker
EFFORTS = ((4, 1, 0.6), (4, 2, 0.3), (8, 2, 0.15), (12, 4, 0.07))  # chains, thinning and step size


def fit_static(snapshot: Snapshot, job: Job) -> Fit:
    chapter = snapshot.chapter.only(snapshot.chapter.games.is_played)
    if not len(chapter.games):
        raise MissingDataError(
            f"poisson learns from one season's scores, and {snapshot.title} has no game played by {snapshot.as_of}. "
            f"Choose a later date. {PRESEASON_HINT}."
        )
    if job.priors == "published":
        _check_proper(chapter)
    at_once = replace(chapter, weeks=1, games=replace(chapter.games, week=0 * chapter.games.week))
    fit = fit_chapters([at_once], snapshot.league.scoring, snapshot.league.drift, job, is_dynamic=False)
    shape = fit.diagnostics.draws, chapter.weeks, len(chapter.teams)
    return fit._replace(paths={name: np.broadcast_to(path, shape) for name, path in fit.paths.items()})


def fit_dynamic(snapshot: Snapshot, job: Job) -> Fit:
    *earlier, current = (chapter.only(chapter.games.is_played) for chapter in (*snapshot.history, snapshot.chapter))
    chapters = [*(chapter for chapter in earlier if len(chapter.games)), current]
    if not len(chapters[0].games):
        raise MissingDataError(
            f"{snapshot.title} has no game played by {snapshot.as_of}, and no earlier season is stored for "
            "poisson-dynamic to carry over from. Import or fetch one, or choose a later date."
        )
    return fit_chapters(chapters, snapshot.league.scoring, snapshot.league.drift, job, is_dynamic=True)


def fit_chapters(chapters: Sequence[Chapter], sport: Scoring, usual: Drift, job: Job, *, is_dynamic: bool) -> Fit:
    line, teams = timeline_of(chapters, WEEKS_A_STEP), len(chapters[-1].teams)
    is_flat = job.priors == "published" and not is_dynamic
    sport = sport if is_dynamic else sport.as_poisson()
    inputs, whitening = whiten(inputs_for(line, teams, sport, usual, is_dynamic=is_dynamic, is_flat=is_flat))
    variant = Variant("poisson-dynamic", 500, not sport.pace_sd) if is_dynamic else Variant("poisson", 1000, True)
    random = np.random.default_rng(job.random_seed)
    for attempt, (chains, thinning, step) in enumerate(EFFORTS, 1):
        draws = Draws(*run_chains(run_chain, variant, random, chains, inputs, whitening, thinning, step, job=job))
        parameters, paths = _named(draws, line, teams, is_flat)
        scalars = np.column_stack([values for values in parameters.values() if values.ndim == 1])
        quality = paths["attack"] + paths["defence"]
        states = [quality.reshape(len(scalars), -1), paths["attack"][:, -1], paths["defence"][:, -1]]
        watched = scalars, np.hstack([*states, parameters["home_advantages"]])
        diagnostics = Diagnostics(
            len(scalars),
            *mixing(*(values.reshape(chains, variant.length, -1) for values in watched)),
            divergences=int(draws.divergences.sum()),
            attempts=attempt,
            chains=chains,
        )
        if not (faults := diagnostics.faults()):
            break
    else:
        raise NotConvergedError(f"The fit did not converge in {len(EFFORTS)} attempts: {'; '.join(faults)}.")

    if is_dynamic:
        fitted = draws.fitted.mean(axis=0)[:, : len(line.games)]
        parameters["level_shift"] = np.full(len(scalars), fitted_level_shift(sport, fitted, line.games.scores))
    strengths = score_tables(sport, parameters).strengths(parameters["intercept"], paths["attack"], paths["defence"])
    return Fit(parameters, {"strengths": strengths} | paths, len(line.games), line.games.day.max(), diagnostics)


def _named(
    draws: Draws, line: Timeline, teams: int, is_flat: bool
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """The last season's, centred on its own teams, since an earlier one can have had more."""
    fields = draws.teams[:, :, line.first_steps[-1] : line.steps, :teams]
    means = fields.mean(axis=-1, keepdims=True)
    quality, pace = np.moveaxis(fields - means, 1, 0)
    intercept, advantage = draws.league.reshape(len(fields), 2, -1)[:, :, len(line.years) - 1].T
    parameters = {"intercept": intercept + means[:, 1, -1, 0], "home_advantage": advantage}
    if not is_flat:
        for prefix, sigmas in zip(("sigma", "sigma_pace"), np.moveaxis(draws.team_sigmas, 1, 0), strict=True):
            parameters |= {f"{prefix}_{kind}": values for kind, values in zip(KINDS, sigmas.T, strict=False)}
        parameters["sigma_home"] = draws.home_sigmas.ravel()
    parameters["home_advantages"] = advantage[:, None] + draws.homes[:, 0, 0, :teams]
    return parameters, {"attack": (quality + pace) / 2, "defence": (quality - pace) / 2}


def _check_proper(chapter: Chapter) -> None:
    games, size = chapter.games[chapter.games.hosted], len(chapter.teams)
    sides = np.column_stack([chapter.games.home, chapter.games.away])
    goals = {
        "scored at home": np.bincount(games.home, games.scores[:, 0], size),
        "scored away": np.bincount(games.away, games.scores[:, 1], size),
        "conceded": np.bincount(sides.ravel(), chapter.games.scores[:, ::-1].ravel(), size),
    }
    for what, counts in goals.items():
        if not counts.all():
            raise MissingDataError(
                f"{chapter.teams[counts.argmin()].name} has not {what}, so poisson has no posterior under the "
                "published flat priors. Use the default priors, or choose a later date."
            )

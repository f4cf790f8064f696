"""Plotly figures, as the plain data that plotly.js draws. Plotly reads tags in text, so names are escaped."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from seedline.models.scorecard import calibration

Figure = dict[str, Any]

INK, GREY, FAINT = "#22303c", "#8793a0", "#d5dbe1"
PALETTE = ("#1f77b4", "#d95f02", "#1b9e77", "#7570b3", "#d6338a", "#8a8f1d")
DASHES = ("solid", "dash", "dot", "dashdot")
_SHOWN_AT_FIRST = 4
_PERCENT = {"tickformat": ".0%", "hoverformat": ".1%"}


def _plain(values: Any) -> list:
    values = np.asarray(values)
    return np.datetime_as_string(values, "D").tolist() if values.dtype.kind == "M" else values.round(4).tolist()


def _line(x: Any, y: Any, name: str, colour: str, width: float = 2, dash: str = "solid", **more: Any) -> Figure:
    drawn = {"mode": "lines" if len(x) > 1 else "markers", "line": {"color": colour, "width": width, "dash": dash}}
    return {"type": "scatter", "x": _plain(x), "y": _plain(y), "name": escape(name, quote=False)} | drawn | more


def _figure(data: list[Figure], x: Figure, y: Figure, *, legend: bool = False, **layout: Any) -> Figure:
    axis = {"fixedrange": True, "automargin": True, "gridcolor": "#edf0f3", "zerolinecolor": FAINT}
    return {
        "data": data,
        "layout": {
            "xaxis": axis | x,
            "yaxis": axis | y,
            "showlegend": legend,
            "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "font": {"family": "system-ui, sans-serif", "color": INK, "size": 12},
            "hovermode": "closest",
            "hoverlabel": {"namelength": -1},
        }
        | layout,
    }


def _titled(text: str, **more: Any) -> Figure:
    return {"title": {"text": escape(text, quote=False), "standoff": 8}} | more


def _over_time(data: list[Figure], *, is_chance: bool, legend: bool = False) -> Figure:
    x = {"type": "date", "tickformat": "%b %-d", "hoverformat": "%b %-d, %Y", "showgrid": False, "nticks": 7}
    if len(days := {day for trace in data for day in trace["x"]}) < x["nticks"]:  # type: ignore[operator]
        x["tickvals"] = sorted(days)
    y = _PERCENT | {"range": [-0.02, 1.02]} if is_chance else _titled("Log-odds against average", hoverformat="+.2f")
    return _figure(data, x, y, legend=legend)


def every_team(series: pd.DataFrame, colours: Mapping[str, str], *, is_chance: bool) -> Figure:
    """A column a team, all in grey. The page's script colours the chosen one, from each line's `meta`."""
    lines = [_line(series.index, series[team], team, FAINT, 1.25, meta=[team, colours[team]]) for team in series]
    return _over_time(lines, is_chance=is_chance)


def some_teams(series: pd.DataFrame, colours: Mapping[str, str], *, is_chance: bool) -> Figure:
    """Rivals can share a colour, so lines also differ by their dashes."""
    lines = [
        _line(series.index, series[name], name, colours[name], dash=DASHES[index % len(DASHES)])
        for index, name in enumerate(series)
    ]
    return _over_time(lines, is_chance=is_chance, legend=True)


def strength_band(path: pd.DataFrame, colour: str) -> Figure:
    days, mean, reach = path.week_start, path["mean"], 1.645 * path.sd
    red, green, blue = bytes.fromhex(colour[1:])
    band = {"fill": "tonexty", "fillcolor": f"rgba({red},{green},{blue},0.15)"}
    edges = _line(days, mean - reach, "5%", colour, 0), _line(days, mean + reach, "95%", colour, 0, **band)
    return _over_time([*edges, _line(days, mean, "Strength", colour, 2.5)], is_chance=False)


def final_totals(totals: pd.DataFrame, unit: str, colour: str) -> Figure:
    totals = totals[totals.probability >= totals.probability.max() / 200]
    bars = {"type": "bar", "x": _plain(totals.total), "y": _plain(totals.probability), "marker": {"color": colour}}
    data, more = [bars | {"name": "Chance of this total", "opacity": 0.75}], {}
    if totals.p_playoffs_given_total.notna().all():
        data.append(_line(totals.total, totals.p_playoffs_given_total, "Playoffs, given it (right)", INK, yaxis="y2"))
        beside = {"overlaying": "y", "side": "right", "range": [0, 1.02], "showgrid": False, "tickmode": "auto"}
        more = {"yaxis2": _PERCENT | beside | {"automargin": True, "fixedrange": True}}
    x = _titled(f"Final {unit}", showgrid=False, **({"dtick": 1} if len(totals) < 18 else {}))
    return _figure(data, x, _PERCENT, legend=len(data) > 1, **more)


def densities(draws: pd.DataFrame, colours: Mapping[str, str]) -> Figure:
    """A column a team, strongest first. The page's script shows the teams that are ticked."""
    lines = []
    for index, team in enumerate(draws):
        values, width = draws[team].to_numpy(), 0.3 * draws[team].std()
        grid = np.linspace(values.min() - width, values.max() + width, 80)
        density = np.exp(-0.5 * ((grid[:, None] - values) / width) ** 2).mean(axis=1) / width / np.sqrt(2 * np.pi)
        more: Figure = {"meta": [team], "visible": index < _SHOWN_AT_FIRST, "hoverinfo": "name+x"}
        lines.append(_line(grid, density, team, colours[team], dash=DASHES[index % len(DASHES)], **more))
    return _figure(lines, _titled("Log-odds against average"), {"showticklabels": False}, legend=True)


def intervals(rows: pd.DataFrame, colours: Mapping[str, str], unit: str) -> Figure:
    rows = rows.sort_values("mean")
    reach = {"array": _plain(rows.q95 - rows["mean"]), "arrayminus": _plain(rows["mean"] - rows.q05)}
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": _plain(rows["mean"]),
        "y": [escape(team, quote=False) for team in rows.team],
        "marker": {"color": [colours[team] for team in rows.team], "size": 9},
        "error_x": reach | {"symmetric": False, "color": GREY, "thickness": 1.5, "width": 0},
    }
    y = {"type": "category", "dtick": 1, "range": [-0.7, len(rows) - 0.3]}
    return _figure([dots], _titled(unit, hoverformat=".3f"), y, height=60 + 19 * len(rows))


def trace(values: pd.Series, chains: pd.Series) -> Figure:
    lines = [
        _line(np.arange(len(own)), own, f"Chain {number + 1}", PALETTE[number % len(PALETTE)], 0.7, opacity=0.6)
        for number, (_, own) in enumerate(values.groupby(chains))
    ]
    return _figure(lines, {"showgrid": False}, {}, height=170, hovermode=False)


def _square(data: list[Figure], x: str, y: str, *, legend: bool) -> Figure:
    even, whole = (
        _line([0, 1], [0, 1], "", FAINT, 1, showlegend=False, hoverinfo="skip"),
        _PERCENT | {"range": [0.01, 0.99], "dtick": 0.2},
    )
    return _figure([even, *data], _titled(x, **whole), _titled(y, **whole), legend=legend)


def beside_the_market(ours: pd.Series, theirs: pd.Series) -> Figure:
    dots = _line(theirs, ours, "Game", PALETTE[0], mode="markers", marker={"size": 4, "opacity": 0.45})
    return _square([dots], "Closing line", "The model, beforehand", legend=False)


def reliability(chances: Mapping[str, pd.Series], happened: pd.Series, groups: pd.Series) -> Figure:
    data = []
    for (name, values), colour in zip(chances.items(), PALETTE, strict=False):
        bins = calibration(values.to_numpy(), happened.to_numpy(float), groups.to_numpy(str))
        given, seen, low, high = np.reshape([(mean, *seen) for _, cases, mean, seen in bins if cases >= 10], (-1, 4)).T
        bars = {"array": _plain(high - seen), "arrayminus": _plain(seen - low), "thickness": 1, "width": 0}
        data.append(_line(given, seen, name, colour, mode="lines+markers", error_y=bars))
    return _square(data, "Chance given to the home team", "How often it won", legend=True)

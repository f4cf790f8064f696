"""A fit's draws in ArviZ's format: a netCDF file with a `posterior` group, by chain and draw."""

from importlib.metadata import version
from pathlib import Path

import numpy as np
import xarray

from seedline.tasks.posteriors import Posteriors


def export_draws(known: Posteriors, path: Path) -> None:
    (draws, chains), snapshot = known.draws(), known.snapshot
    posterior = xarray.Dataset(
        {
            name: (("chain", "draw", "team")[: values.ndim + 1], values.reshape(chains, -1, *values.shape[1:]))
            for name, values in draws.items()
            if name != "starters"  # the filter's working, and no parameter
        },
        coords={
            "chain": np.arange(chains),
            "draw": np.arange(len(draws["strengths"]) // chains),
            "team": [team.name for team in snapshot.teams],
        },
        attrs={
            "inference_library": "seedline",
            "inference_library_version": version("seedline"),
            "league": snapshot.league.name,
            "season": snapshot.year,
            "model": known.model,
            "as_of": str(snapshot.as_of),
        },
    )
    posterior.to_netcdf(path, group="posterior", engine="h5netcdf")

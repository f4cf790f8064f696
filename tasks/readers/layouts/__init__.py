"""The layouts that `import` recognises, each of which turns a table into records with the plain format's columns."""

from seedline.tasks.readers.layouts import football_data, nflverse, plain, sbro, sports_reference

# The first whose columns a header has.
LAYOUTS = (sbro.LAYOUT, *sports_reference.LAYOUTS, *football_data.LAYOUTS, nflverse.LAYOUT, plain.LAYOUT)

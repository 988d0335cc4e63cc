"""Users' tables, read as people save them and written safely. See docs/files.md.

with open_table(path) as table:
    columns = pair_columns(table)
    with open_writer(output, [*table.columns, "score"]) as write:
        for pair in read_pairs(table, columns, nlp):
            write({**pair.row.cells, "score": ...})
"""

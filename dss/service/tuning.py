"""Tuning the rules to a table that is uploaded in the editor. The table stays in memory."""

from dataclasses import replace
from pathlib import Path

from dss import InputError, KnowledgeBase
from dss.batch.cases import CaseTable
from dss.messages import in_words, listed
from dss.service.bodies import Upload
from dss.service.outline import Json
from dss.service.schemas import Closed, File
from dss.tuning import tune
from dss.workbench.entry_edits import edits_between

FILM_COLUMNS = ("image", "at")
"""These are left out, since they would name files on the service's own disk."""


class Records(Closed):
    table: File


def proposal_for(upload: Upload, base: KnowledgeBase) -> Json:
    name = "table.xlsx" if upload.data.startswith(b"PK") else "table.csv"
    source = CaseTable(Path(name), notation=base.vocabulary.notation, content=upload.data)

    def plain(text: str) -> str:
        return in_words(text.replace(f"{name}: ", "The spreadsheet ").replace(f"{name}:", "Line "))

    try:
        layout, table = source.open(base.vocabulary)
        unused = [title for title in table.header if title and layout.columns[title].means in ("", *FILM_COLUMNS)]
        proposal = tune(replace(source, ignore=unused), base)
    except InputError as error:
        raise InputError(plain(str(error))) from error
    notices = [f"These columns were not used: {listed(unused)}."] * bool(unused) + list(proposal.notices)
    return {
        "summary": plain(proposal.summary),
        "notices": list(map(plain, notices)),
        "changes": [plain(change.text) for change in proposal.changes],
        "edits": [vars(edit) for edit in edits_between(base.texts, proposal.texts)],
    }

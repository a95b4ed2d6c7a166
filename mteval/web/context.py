"""What a view reaches through the running application."""

from flask import current_app

from mteval.store.database import Database

DATABASE = "mteval.database"


def database() -> Database:
    opened: Database = current_app.extensions[DATABASE]
    return opened

"""One file for each schema, named REVISION_subject.py."""

-- However an author comes to be, the sandbox is on from the same commit. Nothing removes the note: their routines remain.
CREATE FUNCTION note_author() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "Setting" VALUES ('has-had-authors', 'yes') ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;

CREATE TRIGGER note_author AFTER INSERT OR UPDATE OF role ON "User"
  FOR EACH ROW WHEN (NEW.role = 'author') EXECUTE FUNCTION note_author();

CREATE TRIGGER note_author AFTER INSERT OR UPDATE OF role ON "Token"
  FOR EACH ROW WHEN (NEW.role = 'author') EXECUTE FUNCTION note_author();

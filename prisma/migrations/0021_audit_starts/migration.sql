-- The statement that creates a run also writes its entry, so a start costs no further round trip and never lacks one.
CREATE FUNCTION audit_start() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "AuditEntry" (at, actor, via, action, subject, detail)
  VALUES (NEW."createdAt", NEW.actor, NEW.trigger, 'run.started', NEW.id, json_strip_nulls(json_build_object(
    'routine', NEW.routine, 'version', NEW.version, 'commit', NEW.commit, 'environment', NEW.environment)));
  RETURN NULL;
END $$;

CREATE TRIGGER audit_start AFTER INSERT ON "Run"
  FOR EACH ROW WHEN (NEW.trigger IN ('page', 'api', 'command')) EXECUTE FUNCTION audit_start();

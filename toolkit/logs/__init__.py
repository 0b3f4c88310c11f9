"""Files in, a typed log out; episodes, hold-outs and the audit."""

"""Planning: from relations and modes to the steps that find or check values. No Lean runs here."""

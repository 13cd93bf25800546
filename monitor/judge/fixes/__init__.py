"""The parts that a plan's steps are made of: quoting, SQL, and the rules of a safe rewrite. Pure."""

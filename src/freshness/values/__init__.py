"""What a value means, as users give it. Every route to a ranking reads values here."""

"""What the tests need of an engine."""

from tests.engines.cases import QUERY


class Engine:
    target: str
    kinds = ("similarity",)
    in_python = False  # whether even its own export calls the library
    ranked_in_python = False  # whether the last run did

    def load(self, case):
        """Hold just this case's documents."""
        raise NotImplementedError

    def plain(self, case):
        """The id and reported score of the top hits, without decay."""
        raise NotImplementedError

    def variables(self, case):
        """What the export's text expects to be defined: a client, and the user's own search."""
        raise NotImplementedError

    def pair(self, hit):
        """A hit's id and score."""
        raise NotImplementedError

    def run(self, text, language, case):
        """The id and adjusted score of each hit that the text ranks."""
        variables = {"query_vector": QUERY, "query": case.query, **self.variables(case)}
        exec(text, variables)
        self.ranked_in_python = self.in_python or "ranking" in variables
        pairs = list(map(self.pair, variables["hits"]))
        if "ranking" in variables:
            ranking = variables["ranking"]
            return [(row, hit.adjusted) for (row, _), hit in zip(pairs, ranking, strict=True)]
        return pairs

    def close(self):
        pass

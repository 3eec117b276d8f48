import numpy as np

from forestlab.authoring.draws import Draw, lesson


class Numbers(Draw):
    def draw(self):
        chance = np.random.RandomState(self.seed)
        first, second = map(int, chance.randint(10, 99, 2))
        return {"values": chance.rand(12).round(3), "first": first, "second": second, "SEED": 42}

    @lesson("The sum is not a whole number")
    def has_decimals(self):
        return self.data.second % 3 != 0

    def distinct(self):
        return {"the sum": self.data.first + self.data.second / 3}

from forestlab.authoring.attempts import Mistake, Right, Wrong

ATTEMPTS = [
    Mistake("q1", "no third", "total = first + second", "Divide the second number first."),
    Mistake("q2", "the sum", "def mean(numbers): return sum(numbers)", "Divide by the count."),
    Wrong("q2", "printed", "def mean(numbers): print(np.mean(numbers))", "`return`"),
    Right("q2", "numpy", "def mean(numbers): return np.mean(numbers)"),
]

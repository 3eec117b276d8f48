# %% [markdown]
# # Means and spreads
#
# A tiny activity, so that tests of the machinery are quick.

# %%
import numpy as np

SEED = 42
values = grader.load("values")

# %% [markdown]
# ### q1. Add {{ first }} and a third of {{ second }}.

# %%
first, second = grader.load("first", "second")
total = first + second / 3  # SOLUTION

# %%
grader.check("q1")

# %% [markdown]
# ### q2. The mean


# %%
def mean(numbers):
    # BEGIN SOLUTION
    return sum(numbers) / len(numbers)
    # END SOLUTION


# %%
grader.check("q2")

# %% [markdown]
# ### q3. The distances from the mean


# %%
def distances(numbers):
    # BEGIN SOLUTION
    centre = mean(numbers)
    return [abs(number - centre) for number in numbers]
    # END SOLUTION


spread = distances(values)

# %%
grader.check("q3")

# %%
if grader.ready("q3"):
    widest = max(spread)

# %% [markdown]
# ### q4. A seeded sample of three


# %%
def sample(numbers, seed):
    # BEGIN SOLUTION
    return np.random.RandomState(seed).permutation(numbers)[:3]
    # END SOLUTION


picked = sample(values, SEED)

# %%
grader.check("q4")

# %% [markdown] tags=["open"]
# ## Part 5. Your own question
#
# **What we found:**
#
# <!-- BEGIN SOLUTION -->
# One large value moves the mean a long way.
# <!-- END SOLUTION -->

# %% [markdown]
# **Group members:**
#
# <!-- BEGIN SOLUTION -->
# Course staff
# <!-- END SOLUTION -->

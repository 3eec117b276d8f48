"""What the notebook and the grader share: observing answers, comparing, diagnosing, receipts.

Start at `examine` in verdict.py. It runs a question's cases, which see the student's variables
through env.py, compare them with the key by comparing/, and explain a failure by diagnose.py.
"""

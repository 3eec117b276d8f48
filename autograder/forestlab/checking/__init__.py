"""The engine that notebook and grader share: values, comparing, diagnosing, verdicts, receipts."""

"""Compare a student's function with expected results, and print what differs."""

import math
from copy import deepcopy
from numbers import Real

TOLERANCE = 1e-3  # absolute; the expected values have four decimals


def find_difference(actual, expected, path="result"):
    """Describe the first difference between two nested values; return None if there is none."""
    if isinstance(expected, Real):
        is_equal = isinstance(actual, Real) and math.isclose(actual, expected, abs_tol=TOLERANCE)
    elif not isinstance(actual, type(expected)):
        return f"{path} is {actual!r}, expected a {type(expected).__name__}: {expected!r}"
    elif isinstance(expected, dict):
        if actual.keys() != expected.keys():
            return f"{path} has the keys {list(actual)}, expected {list(expected)}"
        return find_item_difference(actual, expected, expected, path)
    elif isinstance(expected, list | tuple) and len(actual) == len(expected):
        return find_item_difference(actual, expected, range(len(expected)), path)
    else:
        is_equal = actual == expected
    return None if is_equal else f"{path} is {actual!r}, expected {expected!r}"


def find_item_difference(actual, expected, keys, path):
    """Describe the first difference between the items at `keys`."""
    differences = (find_difference(actual[key], expected[key], f"{path}[{key!r}]") for key in keys)
    return next(filter(None, differences), None)


def check_call(function, *arguments, expected, hint):
    """Call `function` on a copy of `arguments`, and print PASS, TODO or FAIL with the cause."""
    try:
        difference = find_difference(function(*deepcopy(arguments)), expected)
    except NotImplementedError:
        print(f"TODO {function.__name__}: not implemented, or calls a function that is not")
        return
    except Exception as error:  # a student's error must not stop the later checks
        difference = f"raised {error!r}"
    if difference is None:
        print(f"PASS {function.__name__}")
    else:
        call = f"{function.__name__}({', '.join(map(repr, arguments))})"
        print(f"FAIL {call}\n     {difference}\n     Hint: {hint}")

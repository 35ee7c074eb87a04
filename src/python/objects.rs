//! Prints and pickles the classes that only hold results.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// The result of `__reduce__`: a constructor and its arguments.
pub type Pickle<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

/// Pickles `object` as a call of its class method `_unpickle` on these fields.
pub fn pickle<'py>(object: &Bound<'py, PyAny>, fields: &[&str]) -> PyResult<Pickle<'py>> {
    let values = fields.iter().map(|name| object.getattr(*name)).collect::<PyResult<Vec<_>>>()?;
    Ok((object.get_type().getattr("_unpickle")?, PyTuple::new(object.py(), values)?))
}

/// Builds a `repr` such as `Solution(result='win', best='4')`.
pub fn describe(object: &Bound<PyAny>, fields: &[&str]) -> PyResult<String> {
    let field = |name: &&str| Ok(format!("{name}={}", object.getattr(*name)?.repr()?));
    let fields = fields.iter().map(field).collect::<PyResult<Vec<_>>>()?;
    Ok(format!("{}({})", object.get_type().name()?, fields.join(", ")))
}

//! The functions on lists, sets and maps. Most keep the shape of a collection known when its elements are not.

use itertools::Itertools;

use super::operators::equal;
use super::value::{Reading, Refinement};
use super::{Evaluator, Mix, Shape, Value};
use crate::plan::Version;

impl Evaluator<'_> {
    /// Known elements are sorted and made distinct. Terraform cannot do that to unknown ones.
    pub(super) fn set(&self, items: Vec<Value>) -> Value {
        let texts: Option<Vec<_>> = items.iter().map(|item| self.force(item).to_text()).collect();
        let items = match texts {
            Some(texts) => {
                texts.into_iter().zip(items).collect::<std::collections::BTreeMap<_, _>>().into_values().collect()
            }
            None => items,
        };
        Value::collection(Shape::Set, Vec::new(), items)
    }

    /// The elements of a forced list or set, or else what stands for a value that needs their number.
    pub(super) fn sequence<'v>(&self, forced: &'v Value) -> Result<&'v [Value], Value> {
        let Some(all) = forced.as_collection().filter(|all| all.shape != Shape::Map) else {
            return Err(self.undecided(std::slice::from_ref(forced), Mix::Some, vec![forced.clone()]));
        };
        match (all.shape == Shape::Set && all.items.len() > 1).then(|| self.late_within(forced)).flatten() {
            Some(late) => Err(self.late_value(&late, Refinement::NotEmpty, Mix::All, vec![forced.clone()])),
            None => Ok(&all.items),
        }
    }

    /// `None` if the function is not one of these, or an argument is not what it takes.
    pub(super) fn collection_function(&self, name: &str, given: &[Value], forced: &[Value]) -> Option<Value> {
        let sequences = || forced.iter().map(Value::as_sequence).collect::<Option<Vec<_>>>();
        Some(match (name, forced) {
            ("length", [Value::Text(text)]) => Value::count(text.chars().count()),
            ("length", [map]) if let Some(map) = map.as_map() => Value::count(map.items.len()),
            ("length", [other]) => match (self.sequence(other), other.late()) {
                (Ok(items), _) => Value::count(items.len()),
                (_, Some(late)) => {
                    self.late_value(late, late.refinement.max(Refinement::NotNull), Mix::All, Vec::new())
                }
                (Err(unknown), None) => unknown,
            },
            ("keys", [map]) => Value::list(map.as_map()?.keys.iter().cloned().map(Value::Text)),
            ("values", [map]) => Value::list(map.as_map()?.items.iter().cloned()),
            ("tomap", [map]) => map.as_map().map(|_| map.clone())?,
            ("tolist", [all]) => {
                self.sequence(all).map_or_else(|unknown| unknown, |items| Value::list(items.iter().cloned()))
            }
            ("toset" | "setunion", _) => self.set(sequences()?.concat()),
            ("concat", _) => Value::list(sequences()?.concat()),
            ("reverse", [list]) => Value::list(list.as_sequence()?.iter().rev().cloned()),
            ("slice", [list, start, end]) => {
                let items = list.as_sequence()?.get(start.to_index()?..end.to_index()?);
                items.map_or(Value::Error, |items| Value::list(items.iter().cloned()))
            }
            ("element", [list, index]) => {
                let items = list.as_sequence()?;
                index
                    .to_index()?
                    .checked_rem(items.len())
                    .and_then(|index| items.get(index))
                    .cloned()
                    .unwrap_or(Value::Error)
            }
            ("one", [list]) => match list.as_sequence()? {
                [] => Value::Null,
                [only] => only.clone(),
                _ => Value::Error,
            },
            ("lookup", [map, _, ..])
                if self.is_before(Version(0, 14, 0))
                    && let Some(late) = self.late_within(map) =>
            {
                self.late_value(&late, Refinement::Nothing, Mix::Some, given.to_vec())
            }
            ("lookup", [map, key, ..]) => {
                map.as_map()?.get(&key.to_text()?).or(given.get(2)).cloned().unwrap_or(Value::Error)
            }
            ("merge", _) => {
                let maps = forced.iter().filter(|map| !matches!(map, Value::Null)).map(Value::as_map);
                Value::map(maps.collect::<Option<Vec<_>>>()?.into_iter().flat_map(|map| map.entries()))
            }
            ("zipmap", [keys, values]) => {
                self.object(keys.as_sequence()?.iter().cloned().zip(values.as_sequence()?.iter().cloned()).collect())
            }
            ("coalescelist", _) => {
                let first = forced.iter().find(|list| list.as_sequence().is_none_or(|items| !items.is_empty()));
                first.map_or(Some(Value::Error), |list| list.as_sequence().map(|_| list.clone()))?
            }
            ("flatten", [list]) => {
                self.flatten(list.as_sequence()?).map_or_else(|| Value::unsure(Mix::All, given.to_vec()), Value::list)
            }
            ("setproduct", _) => {
                let all = sequences()?;
                self.burn(all.iter().try_fold(1usize, |size, items| size.checked_mul(items.len()))?).then_some(())?;
                Value::list(
                    all.into_iter().map(|items| items.iter().cloned()).multi_cartesian_product().map(Value::list),
                )
            }
            ("range", [count]) => {
                Value::list((0..count.to_index().filter(|count| self.burn(*count))?).map(Value::count))
            }
            ("anytrue" | "alltrue", [list]) => self.any_is(name == "anytrue", &self.force_all(list.as_sequence()?)),
            ("contains", [list, wanted]) => {
                let test = |item: Value| match equal(&item, wanted) {
                    Some(same) => Value::Bool(same),
                    None => self.undecided(&[item, wanted.clone()], Mix::All, Vec::new()),
                };
                self.any_is(true, &self.force_all(list.as_sequence()?).into_iter().map(test).collect_vec())
            }
            ("compact" | "distinct" | "sort", [list]) => self.on_strings(name, list.as_sequence()?)?,
            _ => return None,
        })
    }

    pub(super) fn force_all(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|value| self.force(value)).collect()
    }

    /// `None` if an element may or may not be a list.
    fn flatten(&self, items: &[Value]) -> Option<Vec<Value>> {
        let mut flat = Vec::new();
        for item in items {
            match &self.force(item) {
                list if let Some(inner) = list.as_sequence() => flat.extend(self.flatten(inner)?),
                Value::Derived(derived) if matches!(derived.reading, Reading::Unsure) => {
                    return None;
                }
                _ => flat.push(item.clone()),
            }
        }
        Some(flat)
    }

    /// The functions that look at each element, and so fail on an unknown one.
    fn on_strings(&self, name: &str, items: &[Value]) -> Option<Value> {
        let forced = self.force_all(items);
        let kept = forced.iter().zip(items).filter(|(item, _)| name != "compact" || !matches!(item, Value::Null));
        let texts: Vec<_> = kept.map(|(item, given)| Some((item.to_text()?, given.clone()))).collect::<Option<_>>()?;
        let texts = texts.into_iter();
        Some(match name {
            "compact" => Value::list(texts.filter(|(text, _)| !text.is_empty()).map(|pair| pair.1)),
            "distinct" => Value::list(texts.unique_by(|(text, _)| text.clone()).map(|pair| pair.1)),
            _ => Value::list(texts.sorted_by(|a, b| a.0.cmp(&b.0)).map(|pair| pair.1)),
        })
    }
}

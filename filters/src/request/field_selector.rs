//! Finds the one name that a field selector asks for, which RBAC treats as the request's name.

/// `None` when the selector does not parse, fixes no name, or fixes one that no path could hold.
pub fn selected_name(selector: &str) -> Option<String> {
    let mut terms = split_terms(selector);
    // The API server sorts the terms, which decides between two that both fix the name.
    terms.sort_unstable();
    let terms: Vec<_> =
        terms.into_iter().filter(|term| !term.is_empty()).map(parse_term).collect::<Option<_>>()?;
    let name = terms.into_iter().find(|term| term.field == "metadata.name" && term.equals)?.value;
    (!matches!(name.as_str(), "" | "." | "..") && !name.contains(['/', '%'])).then_some(name)
}

struct Term<'a> {
    field: &'a str,
    equals: bool,
    value: String,
}

fn split_terms(selector: &str) -> Vec<&str> {
    let mut escaped = false;
    let is_separator = |character| {
        let separates = character == ',' && !escaped;
        escaped = character == '\\' && !escaped;
        separates
    };
    selector.split(is_separator).collect()
}

fn parse_term(term: &str) -> Option<Term<'_>> {
    let (field, value) = term.split_once('=')?;
    let (field, equals, value) = match field.strip_suffix('!') {
        Some(field) => (field, false, value),
        None => (field, true, value.strip_prefix('=').unwrap_or(value)),
    };
    Some(Term { field, equals, value: unescape(value)? })
}

fn unescape(value: &str) -> Option<String> {
    let mut text = String::new();
    let mut characters = value.chars();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => characters.next().filter(|next| matches!(next, '\\' | ',' | '='))?,
            ',' | '=' => return None,
            plain => plain,
        });
    }
    Some(text)
}

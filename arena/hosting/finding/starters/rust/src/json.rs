// Reads the arena's messages, which have no spaces between values. It needs no crate, and so no network.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

impl Json {
    pub fn parse(line: &str) -> Json {
        value(&mut line.chars().peekable())
    }

    /// Null if there is no such key.
    pub fn get(&self, key: &str) -> &Json {
        match self {
            Json::Object(fields) => fields.get(key).unwrap_or(&Json::Null),
            _ => &Json::Null,
        }
    }

    pub fn items(&self) -> &[Json] {
        match self {
            Json::List(items) => items,
            other => panic!("{other:?} is no list"),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Json::Text(text) => text,
            other => panic!("{other:?} is no text"),
        }
    }

    pub fn number(&self) -> f64 {
        match self {
            Json::Number(number) => *number,
            other => panic!("{other:?} is no number"),
        }
    }
}

fn take(input: &mut Peekable<Chars>, wanted: char) -> bool {
    input.next_if_eq(&wanted).is_some()
}

fn value(input: &mut Peekable<Chars>) -> Json {
    if take(input, '"') {
        return Json::Text(text(input));
    }
    if take(input, '[') {
        let mut items = Vec::new();
        while !take(input, ']') {
            items.push(value(input));
            take(input, ',');
        }
        return Json::List(items);
    }
    if take(input, '{') {
        let mut fields = BTreeMap::new();
        while take(input, '"') {
            let key = text(input);
            take(input, ':');
            fields.insert(key, value(input));
            take(input, ',');
        }
        take(input, '}');
        return Json::Object(fields);
    }
    let word: String = std::iter::from_fn(|| input.next_if(|next| !",]}".contains(*next))).collect();
    match word.as_str() {
        "null" => Json::Null,
        "true" | "false" => Json::Bool(word == "true"),
        _ => Json::Number(word.parse().expect("a number")),
    }
}

fn text(input: &mut Peekable<Chars>) -> String {
    let mut units = Vec::new();
    while let Some(next) = input.next_if(|next| *next != '"') {
        if next != '\\' {
            units.extend_from_slice(next.encode_utf16(&mut [0; 2]));
            continue;
        }
        units.push(match input.next().expect("an escape") {
            'u' => u16::from_str_radix(&input.take(4).collect::<String>(), 16).expect("four digits"),
            'b' => 8,
            't' => 9,
            'n' => 10,
            'f' => 12,
            'r' => 13,
            other => other as u16,
        });
    }
    input.next();
    String::from_utf16_lossy(&units)
}

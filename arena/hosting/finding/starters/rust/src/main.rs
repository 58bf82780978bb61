// A bot for arena. It plays every game, at random: make `choose` cleverer.
// Log with eprintln!, since stdout is only for replies.

mod json;

use json::Json;

// Seeded at each `start`, so that matches repeat.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }
}

// request.get("view") is all that you may know. Return an index into `legal`.
fn choose(request: &Json, random: &mut Random) -> usize {
    random.below(request.get("legal").items().len())
}

fn main() {
    let mut random = Random(0);
    for line in std::io::stdin().lines() {
        let message = Json::parse(&line.expect("a line of text"));
        match message.get("type").text() {
            "hello" => println!(r#"{{"type":"ready"}}"#),
            "start" => random = Random(message.get("seed").number() as u64),
            "act" => {
                let choice = choose(&message, &mut random);
                println!(r#"{{"id":{},"choice":{}}}"#, message.get("id").number(), choice);
            }
            _ => {}
        }
    }
}

//! Keeps local paths off a page that may be published.

/// Cuts each path that begins at the root or at a home down to its file's name.
pub fn without_folders(text: &str) -> String {
    let ends_word = |character: char| character.is_whitespace() || "\"'`=([<,".contains(character);
    // A quoted path may hold spaces.
    let phrases = text.split_inclusive(['"', '\'', '\n']).flat_map(|phrase| {
        let is_whole = phrase.starts_with('/') && phrase.ends_with(['"', '\'']);
        phrase.split_inclusive(move |character| !is_whole && ends_word(character))
    });
    let is_path = |word: &str| ["/", "~/", "file:/"].iter().any(|root| word.starts_with(root));
    phrases.map(|word| word.rsplit('/').next().filter(|_| is_path(word)).unwrap_or(word)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn local_paths_lose_their_folders_and_fens_stay() {
        for (text, shown) in [
            ("File \"/home/Ann Lee/class/bot.py\", line 3", "File \"bot.py\", line 3"),
            ("at go (/srv/a/bot.js:1:2) book=~/b/x.bin", "at go (bot.js:1:2) book=x.bin"),
            ("position fen 3/1x1/3 o", "position fen 3/1x1/3 o"),
        ] {
            assert_eq!(super::without_folders(text), shown);
        }
    }
}

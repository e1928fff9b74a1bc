use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false, skip br"[ \t\r\n\x0c]+")]
pub enum Token {
    #[regex(br"[A-Za-z_\x80-\xff][A-Za-z0-9_\x80-\xff]*")]
    Name,
    #[regex(br"-?[0-9]+")]
    Integer,
    #[regex(br#""([^"\\\n]|\\[^\n])*""#)]
    Quoted,
    #[regex(br"\x01[0-9]+")]
    Hole,
    #[regex(br"\x02[0-9]+")]
    ListHole,
    #[token(b"(")]
    Open,
    #[token(b")")]
    Close,
    #[token(b",")]
    Comma,
    #[regex(br"//[^\r\n]*", allow_greedy = true)]
    LineComment,
    #[regex(br"/\*([^*]|\*+[^*/])*\*+/")]
    BlockComment,
}

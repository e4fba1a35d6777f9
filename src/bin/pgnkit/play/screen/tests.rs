//! Tests of the full screen. Some compare it with snapshots in `testdata/screens`, which `UPDATE_SNAPSHOTS=1` rewrites.

use ratatui::{buffer::Buffer, crossterm::event::KeyCode, layout::Rect, style::Color as TerminalColor};

use super::{
    Aids, Look,
    state::{Action, Screen},
    view,
};
use pgnkit::{
    Color, Level, Position,
    play::{Session, Settings},
};

const PLAIN: Look = Look { color: false, unicode: false };
const RICH: Look = Look { color: true, unicode: true };

fn screen(side: Option<Color>, fen: &str, look: Look) -> Screen {
    let session = Session::new(Settings::new(side, Level::Easy, 1), fen.parse().unwrap_or_default());
    Screen::new(
        session,
        Aids { undo: true, markers: true, threats: true, move_list: true, warnings: false, warned_of: None },
        look,
    )
}

fn draw(screen: &mut Screen, width: u16, height: u16) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    view::draw(screen, buffer.area, &mut buffer);
    buffer
}

fn area_of(screen: &mut Screen, name: &str) -> Rect {
    draw(screen, 80, 24);
    screen
        .clickable
        .iter()
        .find(|(_, action)| matches!(action, Action::Square(square) if square.to_string() == name))
        .unwrap()
        .0
}

fn click(screen: &mut Screen, squares: &str) {
    for name in squares.split(' ') {
        let area = area_of(screen, name);
        screen.click(area.x, area.y);
        screen.release(area.x, area.y);
    }
}

fn type_in(screen: &mut Screen, text: &str) {
    text.chars().for_each(|c| screen.press(if c == '\n' { KeyCode::Enter } else { KeyCode::Char(c) }.into()));
}

fn check_snapshot(name: &str, buffer: &Buffer) {
    let line = |cells: &[ratatui::buffer::Cell]| {
        cells.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n"
    };
    let text: String = buffer.content.chunks(buffer.area.width.into()).map(line).collect();
    let path = format!("{}/testdata/screens/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "{name} is now:\n{text}");
}

#[test]
fn markers_and_threats_read_without_colour_and_can_be_switched_off() {
    let mut screen = screen(None, "", PLAIN);
    type_in(&mut screen, "e4\nNf6\ne5\nNxe4\nNe4\nd3\nd5\n");
    click(&mut screen, "e5");
    check_snapshot("markers", &draw(&mut screen, 80, 24));
    [5, 6, 7, 8].into_iter().for_each(|number| screen.press(KeyCode::F(number).into()));
    check_snapshot("no-aids", &draw(&mut screen, 80, 24));
}

#[test]
fn black_sits_at_the_bottom_of_a_larger_board() {
    let mut screen = screen(Some(Color::Black), "r3k3/8/8/8/8/2N5/1P6/2BQK3 b q - 0 30", RICH);
    [KeyCode::Down, KeyCode::Down, KeyCode::Enter].into_iter().for_each(|key| screen.press(key.into()));
    check_snapshot("large", &draw(&mut screen, 100, 32));
}

#[test]
fn promotion_asks_and_the_end_is_shown() {
    let mut screen = screen(None, "k7/2P5/1K6/8/8/8/8/8 w", PLAIN);
    click(&mut screen, "c7 c8");
    check_snapshot("promotion", &draw(&mut screen, 80, 24));
    type_in(&mut screen, "r");
    check_snapshot("end", &draw(&mut screen, 80, 24));
}

#[test]
fn a_hint_is_blue_and_a_threat_red() {
    let mut screen = screen(Some(Color::White), "4k3/8/8/3q4/8/8/P7/3RK3 w", RICH);
    screen.press(KeyCode::F(2).into());
    let backgrounds = ["d5", "a2"].map(|name| {
        let area = area_of(&mut screen, name);
        draw(&mut screen, 80, 24)[(area.x, area.y)].bg
    });
    assert_eq!(backgrounds, [TerminalColor::Indexed(33), TerminalColor::Indexed(167)]);
    assert_eq!(screen.message, "Hint: Rxd5, which takes the undefended queen on d5.");
}

#[test]
fn dragging_moves_and_a_refused_castling_says_why() {
    let mut screen = screen(None, "4kr2/8/8/8/8/8/8/R3K2R w KQ", PLAIN);
    click(&mut screen, "e1 g1");
    assert_eq!(screen.message, "The king would pass through f1, which the rook on f8 attacks.");
    let from = area_of(&mut screen, "e1");
    let to = area_of(&mut screen, "c1");
    screen.click(from.x, from.y);
    screen.release(to.x, to.y);
    assert_eq!(screen.session.position(), "4kr2/8/8/8/8/8/8/2KR3R b - - 1 1".parse::<Position>().unwrap());
}

#[test]
fn no_window_is_too_small_to_draw_in() {
    for (width, height, help) in (0..130)
        .step_by(7)
        .flat_map(|width| (0..50).flat_map(move |height| [(width, height, None), (width, height, Some(99))]))
    {
        let mut screen = screen(None, "k7/2P5/1K6/8/8/8/8/8 w", RICH);
        type_in(&mut screen, "c8\n");
        screen.help_scroll = help;
        draw(&mut screen, width, height);
        assert_eq!(screen.clickable.is_empty(), help.is_some() || width < 56 || height < 15);
    }
}

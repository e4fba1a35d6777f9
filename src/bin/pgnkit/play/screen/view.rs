//! Drawing the full screen. The board lies between two *name tags*, each with a player's name and captures. The
//! *panel* to its right has the status, the moves and the buttons. Messages and the line for typing are below.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Style, Stylize},
    text::{Line, Span},
    widgets::{Paragraph, Widget, Wrap},
};

use super::{
    super::{
        help::{COMMANDS, RULES},
        wording::{closing_words, material_lead, player_name},
    },
    board,
    state::{Action, BUTTONS, Screen},
};
use pgnkit::{Color, Move, Piece, text::printable};

const PANEL_WIDTH: u16 = 30;
/// How many rows are not squares: two name tags, the files' letters, three for messages and one for typing.
const OTHER_ROWS: u16 = 7;

const CONTROLS: &str = "\
Click a piece and then its square, or drag it. Or move the cursor with the arrow
keys and press Enter. To castle, move the king two squares. Esc cancels.
Signs: ( ) chosen   * can go here   ! attacked   > < hint   [ ] cursor";

/// Draws everything, with the largest squares that fit, and records in `screen` what can be clicked.
pub fn draw(screen: &mut Screen, area: Rect, buffer: &mut Buffer) {
    screen.clickable.clear();
    if let Some(scroll) = &mut screen.help_scroll {
        let text = screen.review.clone().unwrap_or_else(|| format!("{CONTROLS}\n\n{COMMANDS}\n\n{RULES}"));
        // Wrapping at words can take a row more than the width alone would.
        let rows = |line: &str| {
            if line.len() > area.width.into() { line.len() / usize::from(area.width.max(1)) + 2 } else { 1 }
        };
        *scroll = (*scroll).min((text.lines().map(rows).sum::<usize>() as u16 + 1).saturating_sub(area.height));
        Paragraph::new(text)
            .wrap(Wrap { trim: false })
            .scroll((*scroll, 0))
            .render(Rect { height: area.height.saturating_sub(1), ..area }, buffer);
        return Line::from("Up and Down scroll. Any other key goes back to the game.")
            .reversed()
            .render(area.rows().next_back().unwrap_or(area), buffer);
    }
    let fits = |&(width, height): &(u16, u16)| {
        8 * width + 2 + PANEL_WIDTH <= area.width && 8 * height + OTHER_ROWS <= area.height
    };
    // The sizes of one square, in terminal cells.
    let Some((width, height)) = [(11, 5), (9, 4), (7, 3), (5, 2), (3, 1)].into_iter().find(fits) else {
        return Paragraph::new("The window is too small for the board.").wrap(Wrap { trim: true }).render(area, buffer);
    };
    let board_width = 8 * width + 2;
    let board_height = 8 * height + 3;
    let whole = Rect::new(
        area.x + (area.width - board_width - PANEL_WIDTH) / 2,
        area.y + (area.height - board_height - 4) / 2,
        board_width + PANEL_WIDTH,
        board_height + 4,
    );
    let row = |y: u16, height: u16| Rect { y: whole.y + y, height, ..whole };
    name_tag(screen, !screen.bottom_side()).render(Rect { width: board_width, ..row(0, 1) }, buffer);
    board::draw(screen, (whole.x, whole.y + 1), (width, height), buffer);
    name_tag(screen, screen.bottom_side()).render(Rect { width: board_width, ..row(board_height - 1, 1) }, buffer);
    panel(screen, Rect { x: whole.x + board_width + 2, width: PANEL_WIDTH - 2, ..row(0, board_height) }, buffer);
    let words = [Line::from(printable(&screen.message))]
        .into_iter()
        .chain(closing_words(&screen.session).map(|words| Line::from(words).bold()));
    Paragraph::new(words.collect::<Vec<_>>()).wrap(Wrap { trim: true }).render(row(board_height, 3), buffer);
    let mut line = row(board_height + 3, 1);
    let promotion = |&mv: &Move| (mv.promotion().map_or("", |role| role.name()), Action::Promote(mv));
    let mut choices: Vec<(&str, Action)> = screen.promotions.iter().map(promotion).collect();
    if screen.session.end().is_some() && screen.typed.is_empty() {
        choices.extend(["review", "rematch"].map(|command| (command, Action::Command(command))));
    }
    for (name, action) in choices {
        let label = format!(" {name} ");
        let button = Rect { width: label.len() as u16, ..line };
        Span::from(label).reversed().render(button, buffer);
        screen.clickable.push((button, action));
        line.x += button.width + 2;
        line.width = line.width.saturating_sub(button.width + 2);
    }
    if screen.promotions.is_empty() {
        Line::from(format!("> {}_", printable(&screen.typed))).render(line, buffer);
    }
}

fn name_tag(screen: &Screen, color: Color) -> Line<'static> {
    let Screen { session, look, .. } = screen;
    let taken = session.taken_by(color);
    let lead = material_lead(session, color);
    let pieces: String = taken.into_iter().map(|role| look.symbol(Piece { color: !color, role })).collect();
    let pieces = if pieces.is_empty() { pieces } else { pieces + " " };
    let style = look.paint(board::piece_color(!color), board::DARK_SQUARE);
    Line::from(vec![
        Span::from(format!("  {} ", player_name(session, color))).bold(),
        Span::styled(pieces, style),
        lead.map_or(String::new(), |lead| format!(" +{lead}")).into(),
    ])
}

fn panel(screen: &mut Screen, area: Rect, buffer: &mut Buffer) {
    let session = &screen.session;
    let position = session.position();
    let status = match session.end() {
        Some(end) => format!("Game over: {}", end.outcome()),
        None if session.is_cpus_turn() => "The CPU is thinking...".to_owned(),
        None => format!("{} to move{}", position.turn(), if position.is_check() { ": check!" } else { "" }),
    };
    buffer.set_string(area.x, area.y, status, Style::new().bold());
    let buttons_top = area.bottom() - BUTTONS.len() as u16;
    // Each row has one move number, with White's move and Black's. Only the last rows are shown if not all fit.
    let mut rows: Vec<String> = Vec::new();
    for (before, mv) in session.played().filter(|_| screen.aids.move_list) {
        match rows.last_mut().filter(|_| before.turn() == Color::Black) {
            Some(row) => row.push_str(&before.san(mv)),
            None => rows.push(format!(
                "{:>3}. {}{:9}",
                before.move_number(),
                before.turn().pick("", "...      "),
                before.san(mv)
            )),
        }
    }
    let room = usize::from(buttons_top.saturating_sub(area.y + 2));
    (area.y + 1..)
        .zip(&rows[rows.len().saturating_sub(room)..])
        .for_each(|(y, row)| buffer.set_string(area.x, y, row, Style::new()));
    for (y, (number, (label, action))) in (buttons_top..).zip((1..).zip(BUTTONS)) {
        let aids = screen.aids;
        let switches = [
            (Action::ToggleMarkers, aids.markers),
            (Action::ToggleThreats, aids.threats),
            (Action::ToggleMoveList, aids.move_list),
            (Action::ToggleUndo, aids.undo),
        ];
        let state = switches
            .into_iter()
            .find(|(switch, _)| *switch == action)
            .map_or("", |(_, is_on)| if is_on { ": on" } else { ": off" });
        let button = Rect { y, height: 1, ..area };
        Line::from(vec![format!("F{number}").reversed(), format!(" {label}{state}").into()]).render(button, buffer);
        screen.clickable.push((button, action));
    }
}

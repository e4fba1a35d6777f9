//! The places where a program is run: on a game's header, on a replayed game, on each of its moves, and on a bare board.

use std::cell::OnceCell;

use super::program::{Known, Program, Scope, Unknown};
use crate::{
    analysis::{
        columns::{Column, ColumnBuffer, GameHeader, MoveRows, RecordHeader, Value},
        select::random::random_fraction,
    },
    game::Game,
    rules::{Board, Position},
};

impl Program {
    /// The answer, if the header settles it. `random` gives the game's random number, unless each move has its own.
    #[inline]
    pub fn on_header(&self, header: &RecordHeader<'_>, random: impl Fn() -> Option<f64>) -> Option<bool> {
        self.test.holds(&HeaderScope { columns: &self.columns, header, random }).ok()
    }

    pub fn on_game(&self, game: &Game, seed: u64) -> bool {
        self.test.holds(&GameScope { columns: &self.columns, game, seed }).unwrap_or(false)
    }

    /// Calls `found` with the index of each move of `line` that meets it. That is `game`, or one of its variations as a
    /// game of its own.
    pub fn on_moves(&self, game: &Game, line: &Game, seed: u64, mut found: impl FnMut(usize)) {
        let rows = MoveRows::new(line);
        let cells = vec![OnceCell::new(); self.columns.len()];
        let mut position = rows.start();
        for (index, played) in rows.played().enumerate() {
            if self.uses_board {
                position.apply(played.mv);
            }
            let game = GameScope { columns: &self.columns, game, seed };
            if let Ok(true) =
                self.test.holds(&MoveScope { game, rows: &rows, cells: &cells, index, position: &position })
            {
                found(index);
            }
        }
    }

    /// The answer of a program that [only counts](Program::only_counts).
    pub fn on_board(&self, board: &Board) -> bool {
        self.test.holds(board).unwrap_or(false)
    }
}

struct HeaderScope<'a, R> {
    columns: &'a [Column],
    header: &'a RecordHeader<'a>,
    random: R,
}

impl<R: Fn() -> Option<f64>> Scope for HeaderScope<'_, R> {
    #[inline]
    fn cell<'a>(&'a self, slot: usize, scratch: &'a mut Vec<u8>) -> Known<Value<'a>> {
        let cell = self.columns[slot].header_cell(GameHeader::Written(self.header), scratch);
        let is_in_doubt = self.header.take_doubt();
        cell.filter(|_| !is_in_doubt).ok_or(Unknown)
    }

    fn board(&self) -> Known<&Board> {
        Err(Unknown)
    }

    fn random(&self) -> Known<f64> {
        (self.random)().ok_or(Unknown)
    }
}

struct GameScope<'a> {
    columns: &'a [Column],
    game: &'a Game,
    seed: u64,
}

impl GameScope<'_> {
    fn random_at(&self, ply: usize) -> Known<f64> {
        Ok(random_fraction(self.game.file().unwrap_or_default(), self.game.number(), ply, self.seed))
    }
}

impl Scope for GameScope<'_> {
    fn cell<'a>(&'a self, slot: usize, scratch: &'a mut Vec<u8>) -> Known<Value<'a>> {
        self.columns[slot].game_cell(self.game, None, scratch).ok_or(Unknown)
    }

    fn board(&self) -> Known<&Board> {
        Err(Unknown)
    }

    fn random(&self) -> Known<f64> {
        self.random_at(0)
    }
}

struct MoveScope<'a> {
    game: GameScope<'a>,
    rows: &'a MoveRows<'a>,
    /// Each column's cell for every move. A column is worked out when it is first asked for, which may be never.
    cells: &'a [OnceCell<ColumnBuffer>],
    index: usize,
    position: &'a Position,
}

impl MoveScope<'_> {
    #[cold]
    fn column(&self, slot: usize) -> ColumnBuffer {
        let column = &self.game.columns[slot];
        let mut cells = ColumnBuffer::new(column.cell_type);
        match self.game.cell(slot, &mut Vec::new()) {
            Ok(value) => cells.push_repeated(value, 1),
            Err(Unknown) => {
                column.push_move_cells(self.rows, None, &mut cells);
                cells.pad_to(self.rows.len());
            }
        }
        cells
    }
}

impl Scope for MoveScope<'_> {
    #[inline]
    fn cell<'a>(&'a self, slot: usize, _: &'a mut Vec<u8>) -> Known<Value<'a>> {
        let cells = self.cells[slot].get_or_init(|| self.column(slot));
        // A game's column has just one cell, which stands for all the moves.
        Ok(cells.value(self.index.min(cells.len() - 1)))
    }

    fn board(&self) -> Known<&Board> {
        Ok(self.position.board())
    }

    fn random(&self) -> Known<f64> {
        self.game.random_at(self.index + 1)
    }
}

impl Scope for Board {
    fn cell<'a>(&'a self, _: usize, _: &'a mut Vec<u8>) -> Known<Value<'a>> {
        Err(Unknown)
    }

    #[inline(always)]
    fn board(&self) -> Known<&Board> {
        Ok(self)
    }

    fn random(&self) -> Known<f64> {
        Err(Unknown)
    }
}

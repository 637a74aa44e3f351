//! What a request can ask for. `protocol.h` gives the arguments of each.

macro_rules! operations {
    ($($name:ident),* $(,)?) => {
        /// Images hold these numbers, so a new operation goes at the end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operation {
            $($name),*
        }

        impl Operation {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

operations! {
    Exit, Abort,
    Print, Format, Scan, ScanText, ParseSigned, ParseUnsigned, ParseDouble, ParseFloat, ErrorText,
    OpenStream, ReopenStream, AttachStream, TemporaryStream,
    Write, Read, Borrow, GiveBack, Unget, Seek, Tell, Flush, FlushAll, IsAtEnd, HasError, ClearError, SetBuffering,
    Open, OpenUnique, Close, RawWrite, RawRead, RawSeek, IsTerminal,
    Remove, Unlink, Rename, Access,
    Clock, UniversalTime, LocalTime, FromUniversalTime, FromLocalTime, FormatTime,
}

impl Operation {
    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code)).copied()
    }
}

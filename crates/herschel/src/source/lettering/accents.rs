//! The accents, and the letters that Unicode composes with them.

pub(super) struct Accent {
    /// The combining character.
    pub mark: char,
    /// Its cells, with a slash between rows.
    pub rows: &'static str,
    pub is_below: bool,
    /// Letters that have it, and the same letters without it.
    pub letters: &'static str,
    pub bases: &'static str,
}

pub(super) const ACCENTS: &[Accent] = &[
    Accent {
        mark: '\u{300}',
        rows: "#../.#.",
        is_below: false,
        letters: "ÀÈÌÒÙàèìòùẦầẰằỀềỒồỜờỪừỲỳ",
        bases: "AEIOUaeiouÂâĂăÊêÔôƠơƯưYy",
    },
    Accent {
        mark: '\u{301}',
        rows: "..#/.#.",
        is_below: false,
        letters: "ÁÉÍÓÚÝáéíóúýĆćĹĺŃńŔŕŚśŹźẤấẮắẾếỐốỚớỨứ",
        bases: "AEIOUYaeiouyCcLlNnRrSsZzÂâĂăÊêÔôƠơƯư",
    },
    Accent {
        mark: '\u{302}',
        rows: ".#./#.#",
        is_below: false,
        letters: "ÂÊÎÔÛâêîôûĈĉĜĝĤĥĴĵŜŝŴŵŶŷẬậỆệỘộ",
        bases: "AEIOUaeiouCcGgHhJjSsWwYyẠạẸẹỌọ",
    },
    Accent {
        mark: '\u{303}',
        rows: ".##.#/#.##.",
        is_below: false,
        letters: "ÃÑÕãñõĨĩŨũẪẫẴẵẼẽỄễỖỗỠỡỮữỸỹ",
        bases: "ANOanoIiUuÂâĂăEeÊêÔôƠơƯưYy",
    },
    Accent {
        mark: '\u{304}', rows: "###", is_below: false, letters: "ĀāĒēĪīŌōŪū", bases: "AaEeIiOoUu"
    },
    Accent {
        mark: '\u{306}',
        rows: "#...#/.###.",
        is_below: false,
        letters: "ĂăĔĕĞğĬĭŎŏŬŭẶặ",
        bases: "AaEeGgIiOoUuẠạ",
    },
    Accent { mark: '\u{307}', rows: "#", is_below: false, letters: "ĊċĖėĠġİŻż", bases: "CcEeGgIZz" },
    Accent {
        mark: '\u{308}', rows: "#.#", is_below: false, letters: "ÄËÏÖÜäëïöüÿŸ", bases: "AEIOUaeiouyY"
    },
    Accent {
        mark: '\u{309}',
        rows: "##./..#/.#.",
        is_below: false,
        letters: "ẢảẨẩẲẳẺẻỂểỈỉỎỏỔổỞởỦủỬửỶỷ",
        bases: "AaÂâĂăEeÊêIiOoÔôƠơUuƯưYy",
    },
    Accent { mark: '\u{30a}', rows: ".#./#.#/.#.", is_below: false, letters: "ÅåŮů", bases: "AaUu" },
    Accent { mark: '\u{30b}', rows: ".#.#/#.#.", is_below: false, letters: "ŐőŰű", bases: "OoUu" },
    Accent {
        mark: '\u{30c}',
        rows: "#.#/.#.",
        is_below: false,
        letters: "ČčĎďĚěĽľŇňŘřŠšŤťŽž",
        bases: "CcDdEeLlNnRrSsTtZz",
    },
    Accent {
        mark: '\u{323}',
        rows: "./#",
        is_below: true,
        letters: "ẠạẸẹỊịỌọỢợỤụỰựỴỵ",
        bases: "AaEeIiOoƠơUuƯưYy",
    },
    Accent { mark: '\u{326}', rows: ".../.#./#..", is_below: true, letters: "ȘșȚț", bases: "SsTt" },
    Accent {
        mark: '\u{327}',
        rows: ".#./..#/##.",
        is_below: true,
        letters: "ÇçĢģĶķĻļŅņŖŗŞşŢţ",
        bases: "CcGgKkLlNnRrSsTt",
    },
    Accent {
        mark: '\u{328}', rows: "...#./...##", is_below: true, letters: "ĄąĘęĮįŲų", bases: "AaEeIiUu"
    },
];

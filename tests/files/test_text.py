"""Text, CSV and TSV as people save them: the right keys, or a message with the line and the cause."""

import random
import struct
import unittest

from program import ProgramTest

# Options, the file, and its keys in order.
ACCEPTED = [
    ("", "3\n1\n2", "1 2 3"),
    ("", "\ufeff3\r\n1\r\n\r\n2\r\n", "1 2 3"),
    ("", "3\r1\r2\r", "1 2 3"),
    ("", '  +3 \n\t1\t\n" 02 "\n\u00a04\u00a0\n', "1 2 3 4"),
    ("", "3,\n1,\n,\n2\n", "1 2 3"),
    ("", ",3\n,1\n", "1 3"),
    ("", "", ""),
    ("", "\n \n", ""),
    ("", "# made today\n3\n# half way\n1\n", "1 3"),
    ("", "2024 results, first try\n\nvalue\n3\n1\n", "1 3"),
    ("--skip 1", "Run 7\nvalue\n3\n1\n", "1 3"),
    ("--column value", "Run 7\nvalue\n3\n1\n", "1 3"),
    ("--column 2", "Stock\nDay,Monday\nid,key,note\n1,9,a\n2,8,b\n", "8 9"),
    ("--column 1", "Stock,\nkey,note\n9,\n8,\n", "8 9"),
    ("--column 2", "Stock,May\n,\nid,key\n1,9\n2,8\n", "8 9"),
    ("--column 2 --skip-empty", "id,key\np,\nq,\nr,9\n", "9"),
    ("--column 2 --empty-as-nan --argsort", "id,key\np,\nq,\nr,9\n", "2 0 1"),
    ("", "\u4fa1\u683c2024\n3\n1\n", "1 3"),
    ("", "0\n7\n3\n", "0 3 7"),
    ("--column 2", "0 1\n5 6\n", "1 6"),
    ("--column 2", "p,0\nq,6\n", "0 6"),
    ("--column 2 --skip 1 --no-header", "0,1,2\n5,6,7\n", "6"),
    ("--column k --totals skip", "id,k\np,4\nEast total,4\nq,3\nGrand Total:,7\n", "3 4"),
    ("--column k --totals skip", "id,k\np,4\nq,2\nSum,6\nMean,3\n,\n", "2 4"),
    ("--column k --totals keep", "firm,k\nShell,4\nTotal,3\n", "3 4"),
    ("--column k", "name,k\nTotal Recall,4\nsum,5\nTotalEnergies,3\n", "3 4 5"),
    ("--column k --comments keep", "id,k\np,4\n# of days,2\n#fff,3\n# the end\n", "2 3 4"),
    ("--column k --comments skip", "id,k\np,4\n# of days,2\n#fff,3\n# the end\n", "4"),
    ("--column k", "id,k\n1,2\n,\n# 5,6\n3,4\n", "2 4"),
    ("--argsort", "Stock\n\nk\n7\n5\n\n\n", "1 0"),
    ("--argsort --column k", "id,k\n1,7\n\n2,5\n,\n", "1 0"),
    ("--argsort --skip-empty", "k\n7\n\n5\n", "1 0"),
    ("--argsort --empty-as-nan", "k\r\n\r\n7\r\n\r\n\r\n5\r\n\r\n", "4 1 0 2 3"),
    ("--column 2 --separator comma", "1;2,70\n3;4,60\n", "60 70"),
    ("--column 2 --decimal comma", "1;2,70\n3;4,60\n", "2.7 4.6"),
    ("--column 2", "Stock, 2024\n\nid;k\n1;2,70\n3;4,60\n", "2.7 4.6"),
    ("", '"k"\n"1" 9\n"2" 8\n', "8 9"),
    ("", '"k"\r\n"p q" 9.5\r\n', "9.5"),
    ("--decimal comma", '"k"\n"1" 9,5\n"2" 8\n', "8 9.5"),
    ("", "7\n1.200\n2.5\n", "1.2 2.5 7"),
    ("", "7000\n1.200\n", "1.2 7000"),
    ("--decimal comma", "950\n1.200\n", "950 1200"),
    ("--decimal point", "950\n1.125\n", "1.125 950.0"),
    ("--type i64", "9007199254740993.0\n", "9007199254740993"),
    ("", "5\n\u22127\n0x10\n", "-7 5 16"),
    ("", "9007199254740993\n9007199254740992\n", "9007199254740992 9007199254740993"),
    ("", "18446744073709551615\n0\n", "0 18446744073709551615"),
    ("", "1\n-9223372036854775808\n", "-9223372036854775808 1"),
    ("", "2\n-1\n.5\n1E3\n", "-1 0.5 2 1000"),
    ("", "Infinity\n-0\n-NaN\n-inf\n", "-inf -0 inf -nan"),
    ("", '"1,5"\n"1.234,5"\n', "1.5 1234.5"),
    ("", '"1,234,567"\n1\'000\n2\u202f000\n', "1000 2000 1234567"),
    ("--type u64", "1.8446744073709551615e19\n5.0\n1200e-2\n-0\n", "0 5 12 18446744073709551615"),
    ("--type i32", "2147483647\n-2147483648\n", "-2147483648 2147483647"),
    ("--type f32", "1.00000005960464477539062500001\n", "1.0000001"),
    ("--decimal comma", "1,234\n1.234\n1 000,5\n", "1.234 1000.5 1234"),
    ("--decimal point", "1,234\n1.234\n", "1.234 1234"),
    ("--decimal comma --column key", "key\n2,5\n1,234\n", "1.234 2.5"),
    ("--decimal point --column key", "key,id\n9,100\n8,200\n", "8 9"),
    ("--skip 2", "12 keys\n7\n3\n1\n", "1 3"),
    ("--header", "2024\n3\n1\n", "1 3"),
    ("--column key", "id,key\n1,9\n2,8\n", "8 9"),
    ("--column key", '\ufeff"ID"; " Key "\r\n1; 9,5\r\n;\r\n2; 8\r\n', "8 9.5"),
    ("--column key", "Key\nExported, 2024\n\nid\tKEY\n1\t9\n2\t8\n", "8 9"),
    ("--column key", "sep=|\nid|key\n1|9\n2|8\n", "8 9"),
    ("--column key", "Key,key\n1,9\n2,8\n", "8 9"),
    ("--column key", 'note,key\n"a, ""b""\n\nc",9\n5" disk,8\n', "8 9"),
    ("--column key", "tags,key\na;b,9\nc;d,8\n", "8 9"),
    ("--column key", "# key,id\n9,1\n8,2\n", "8 9"),
    ("--column key", "key,id\n", ""),
    ("--column key", "id,key\n1,9,\n2,8,\n", "8 9"),
    ("--column key --skip-empty", "id,key\n1,9\n2,\n3,8\n", "8 9"),
    ("--column 2", "1,9\n2,8\n", "8 9"),
    ("--column 2", "1,5;9,5\n2,5;8,5\n", "8.5 9.5"),
    ("--column 2", "Prices,\n\nid,key\n1,9\n2,8\n", "8 9"),
    ("--column 2", "  1   9\n 22   8\n", "8 9"),
    ("--column a", "# a b c\n9 1 2\n# half way\n8 3 4\n", "8 9"),
    ("--column 2 --separator :", "1:9\n2:8\n", "8 9"),
    ("--column 2024 --header", "id,2024\n1,9\n2,8\n", "8 9"),
    ("--column 2 --no-header", "x,9\n2,8\n", "8 9"),
    ("--column k", 'id,k\n1,9\n# 2,"7\n#3,5\n4,8\n# saved in May\n', "8 9"),
    ("--column k", 'id,k\n"# 2",9\n"# a remark"\nb,8\n', "8 9"),
    ("", "3\n#2\n1\n# a, b\n# c, d\n# e, f\n", "1 3"),
    ("--column 2 --header", "# saved in May\n2023,2024\n1,9\n2,8\n", "8 9"),
    ("--column 2 --header", "# 2023,2024\n1,9\n2,8\n", "8 9"),
    ("--empty-as-nan", 'k\n3\n""\n\n1\n', "1 3 nan nan"),
    ("--empty-as-nan --column k --argsort", "id,k\n1,\n,\n3,5\n", "2 0 1"),
    ("--skip-empty", 'k\n3\n""\n1\n', "1 3"),
    ("--column k", '"x"\t"k"\n"1"\t2.5\t1e+05\n"2"\tInf\t7\n', "7 100000"),
    ("--column 1", '"x" "k"\n"1" 9 5\n"2" 8 6\n', "8 9"),
    ("", '"x"\n"1"\t9\n"2"\t8\n', "8 9"),
    ("", "sep=;\r\n2,5\r\n1,5\r\n", "1.5 2.5"),
    ("--column 2", '\ufeff"SEP=:"\n1:9\n2:8\n', "8 9"),
    ("--column 2 --skip 1", "sep=;\n1;9\n2;8\n", "8 9"),
    ("--column k --column k", "k\n1\n", "1"),
]

# Options, the file, and what the message must say.
REFUSED = [
    ("", "1,234\n", "line 1: .*ambiguous.*--decimal"),
    ("", "5\n6\n1,234\n", "line 3: .*ambiguous"),
    ("", "2.5\n1,5\n", "line 2: .*ambiguous"),
    ("", 'value\n"1,234"\n', "line 2: '1,234' is ambiguous"),
    ("--column b", "a;b\n1;2,5\n2;1,234\n", "line 3: '1,234' is ambiguous"),
    ("--column b", "a;b\n1;7\n2;1.234\n", "line 3: '1.234' is ambiguous"),
    ("--type u32", "1.000\n", "line 1: '1.000' is ambiguous"),
    ("--column b", "a;b\n1;2,5\n2;3.5\n", "line 3: .* line 2's '2,5' disagree"),
    ("--decimal point", "1\n12,34\n", "line 2: '12,34' is not a number"),
    ("", "1 234\n", "line 1: .*--column if spaces"),
    ("", "1 2 3\n4 5 6\n", "line 1: .*one number"),
    ("", "1\n\n2\nthree\n", "line 4: 'three' is not a number"),
    ("", "1O0\n2\n", "line 1: '1O0' is not a number"),
    ("", "NA\nNA\n2\n", "line 1: 'NA' is not a number"),
    ("", "value\n#DIV/0!\n2\n", "line 2: '#DIV/0!' is not a number"),
    ("", "value\nabout 30\n2\n", "line 2: 'about 30' is not a number"),
    ("", "value\n\uff13\n2\n", "line 2: .* is not a number"),
    ("--format text", "1\n\x1b[2J\n", r"line 2: '\?\[2J'"),
    ("", "hello\nworld\n", "line 2: 'world' is not a number"),
    ("", "1\n1e\n", "line 2: '1e' is not a number"),
    ("", "1\n" + "1" * 1101, "line 2: .*limit of 1100 characters"),
    ("", "1\n" + " " * 2**20 + "2\n", "line 2: longer than the limit of 1048576 bytes"),
    ("--format text", "1\n2\0\n", "line 2: a zero byte"),
    ("", "1\n2\n".encode("utf-16"), "UTF-16.*iconv"),
    ("--type u32", "1\n4294967296\n", "line 2: '4294967296' does not fit u32"),
    ("--type u32", "11\n22\n\x003\n44\n", "line 3: a zero byte"),
    ("--type u64", "1\n-1\n", "line 2: '-1' does not fit u64"),
    ("--type i32", "2147483648\n", "line 1: .* does not fit i32"),
    ("--type i64", "1.5\n", "line 1: '1.5' is not a whole number"),
    ("--type u32", "inf\n", "line 1: 'inf' is not a whole number"),
    ("--type f32", "1e39\n", "line 1: '1e39' does not fit f32"),
    ("--type f32", "1e-50\n", "line 1: '1e-50' does not fit f32"),
    ("", "1e999\n", "line 1: '1e999' does not fit f64"),
    ("", "18446744073709551616\n", "line 1: .* does not fit 64 bits"),
    ("", "18446744073709551615\n-1\n", "line 2: no key type holds both"),
    ("", "-1\n18446744073709551615\n", "line 2: .* does not fit"),
    ("", "9007199254740993\n0.5\n", "line 2: .*9007199254740993 exactly; --type f64"),
    ("", "0.5\n9007199254740993\n", "line 2: .*exactly; --type f64"),
    ("", "a,b\n1,2\n", r"line 1: 2 columns \('a', 'b'\): choose one with --column"),
    ("--column c", "a,b\n1,2\n", "line 1: no column 'c' among 'a', 'b'"),
    ("--column 0", "1,2\n", "no column '0'.*count from 1"),
    ("--column a", "a,a\n1,2\n", "line 1: 2 columns are named 'a'"),
    ("--column b", "a,b\n1,2\n3,\n", "line 3: column 2 is empty; --skip-empty"),
    ("--column 2", "a,b\nx,oops\ny,5\n", "line 2: 'oops' is not a number"),
    ("--column a", "a,b,c\n1,2,3\n4,5", "line 3: 2 cells, but the header on line 1 has 3"),
    ("--column 1", "1,2,3\n4,5", "line 2: 2 cells, but line 1 has 3"),
    ("--column size", "file size date\nx 1\n", "line 2: 2 cells, but the header"),
    ("--column b", "a,b\n1,234,5\n", "line 2: 3 cells, but the header on line 1 has 2"),
    ("--column b", "a,b,c\n1,2,\n1,234,5,\n", "line 3: 4 cells"),
    ("--column 1", "value\n1,234\n2,345\n", "line 2: .*ambiguous"),
    ("--column 2", "id,2023,2024\n1,5,6\n", "line 1: .*--header or --no-header"),
    ("--column 2", ",0,1\n0,5,6\n", "line 1: .*--header or --no-header"),
    ("--column b", 'a,b\nx,1\n"y,2\nz,3\n', "line 3: a quote is never closed"),
    ("--column b", 'a,b\n"x,1\ny,2\n"z",3\n', "line 2: a quote is not closed"),
    ("--column b", 'a,b\n"x\ny",1\nz,bad\n', "line 4: 'bad'"),
    ("--skip 3", "1\n2\n", "only 2 lines"),
    ("--argsort", 'k\n3.0\n""\n1.0\n', "line 3: column 1 is empty; --skip-empty.*--empty-as-nan"),
    ("--empty-as-nan --type i32", '1\n""\n', "line 2: 'nan' is not a whole number"),
    ("--empty-as-nan --skip-empty", "1\n", "not both"),
    ("--column k", "x\tk\n1\t5\t9\n", "line 2: 3 cells.*row.names=FALSE"),
    ("--column k", '"x","k"\n"a",1,234\n', "line 2: 3 cells.*row.names=FALSE.*lacks quotes"),
    ("", "lead level\nlow\nlow\n0.5\n", "line 2: 'low' is not a number"),
    ("", "Run 7\nvalue\n3\n1\n", "line 2: 'value' is not a number.*--skip"),
    ("", "k\n\u20147\n3\n", "line 2: .*7' is not a number"),
    ("", "\u20137\n3\n", "line 1: .*7' is not a number"),
    ("", "k\n\nND\n3\n", "line 3: 'ND' is not a number"),
    ("", "price\n$5\n$6\n", "line 2: '.5' is not a number"),
    ("", "hello\n", "line 1: 'hello' is not a number"),
    ("--column 2", "id,k\np,\nq,\nr,9\n", "line 2: column 2 is empty"),
    ("--column 2", "id,k\n\np,\nr,9\n", "line 3: column 2 is empty"),
    ("--column 2", "p,\nr,9\n", "line 1: column 2 is empty"),
    ("--column 2", "id,k\np,low\nq,\ns,low\nr,9\n", "line 2: 'low' is not a number"),
    ("--column 2", "p,<0.1\nr,9\n", "line 1: '<0.1' is not a number"),
    ("--column 2", "0,1\n5,6\n", "line 1: .*--header or --no-header"),
    ("--column 2", "# from pandas\n0\t1\t2\n5\t6\t7\n", "line 2: .*--header or --no-header"),
    ("--column 2", ",0\np,6\n", "line 1: .*--header or --no-header"),
    ("--column 2", "town,2023,2024\nOslo,5,6\n", "line 1: .*--header or --no-header"),
    ("--column 1 --header", "0,1\n5,6\n", "line 1: .*name of column 2: give --skip 1"),
    ("--column k", "id,k\np,1\nq,2\nTOTAL,3\n,\n", "line 4: .*--totals skip or --totals keep"),
    ("--column k", "id,k\np,1\nSubtotal,1\nq,2\n", "line 3: .*--totals"),
    ("--column k", "k,id\n1,p\n1,Total sales\n", "line 3: .*--totals"),
    ("--column k", "id,k\np,1\nSum,1\nMean,1\n", "line 3: .*--totals"),
    ("--column k", "id,k\np,4\n# of days,2\n", "line 3: .*--comments skip or --comments keep"),
    ("--column 2", "# of days,2\np,4\n", "line 1: .*--comments"),
    ("--column k", "id,k\n#fff,4\nred,2\n", "line 2: .*--comments"),
    ("--argsort --column k", "k,id\n7,1\n,\n5,2\n", "line 3: .*--skip-empty.*--empty-as-nan"),
    ("--argsort", "k\n7\n\n5\n", "line 3: .*--skip-empty.*--empty-as-nan"),
    ("--argsort", "k\n\n7\n5\n", "line 2: .*--skip-empty.*--empty-as-nan"),
    ("--column 2", "1;2,70\n3;4,60\n", "line 1: either ';' or ','.*--separator"),
    ("--column 2", "a|b,c\n1|2,70\n", "line 2: either '.' or ','.*--separator"),
    ("", "950\n1.234\n", "line 2: '1.234' is ambiguous.*--decimal"),
    ("", "1\n9007199254740993.0\n", "line 2: .*does not fit f64 exactly.*--type i64"),
    ("--column a --column b", "a,b\n1,2\n", "--column is given twice"),
]

# Options, the file, its keys, and a note that must come with them.
NOTED = [
    ("", "value\n2\n1\n", "1 2", "below line 1, 'value'"),
    ("", "", "", "no keys"),
    ("--type f32", "16777217\n", "16777216", "line 1: .* is rounded"),
]


class TextTest(ProgramTest):
    def test_accepted(self):
        for options, text, keys in ACCEPTED:
            with self.subTest(options=options, text=text):
                self.assertEqual(self.sort(*options.split(), stdin=text), keys)

    def test_refused(self):
        for options, text, cause in REFUSED:
            with self.subTest(options=options, text=text[:60]):
                self.refused(cause, "sort", *options.split(), stdin=text)

    def test_noted(self):
        for options, text, keys, note in NOTED:
            with self.subTest(options=options, text=text):
                self.assertEqual(self.sort(*options.split(), stdin=text), keys)
                self.assertRegex(self.notes, note)

    def test_a_csv_that_starts_with_a_lone_zero(self):
        for name in "a.csv", "A.TSV":
            self.refused("line 1: '0' .*--header or --no-header", "sort", self.write(name, "0\r\n7\r\n3\r\n"))
            self.assertEqual(self.sort(name, "--header"), "3 7")
            self.assertEqual(self.sort(name, "--no-header"), "0 3 7")
        self.assertEqual(self.sort(self.write("a.csv", "k\n0\n7\n")), "0 7")
        self.assertEqual(self.sort(self.write("a.txt", "0\n7\n")), "0 7")

    def test_what_we_write_is_read_and_sorted_in_place(self):
        for options, text, keys in [
            ("", "4\n0\n", [0, 4]),
            ("--argsort", "4\n5\n", [0, 1]),
            ("", "0.0\n2.5\n", [0, 2.5]),
            ("", "950.0\n1.125\n", [1.125, 950]),
            ("--type=f32", "3e9\n1e-7\n0.1\n", [1e-7, 0.1, 3e9]),
        ]:
            for name in "a.csv", "a.tsv", "a.txt":
                self.sort(*options.split(), "-o", name, stdin=text)
                self.assertEqual([float(key) for key in self.sort(name).split()], keys)
                self.sort(name, "-o", name)
                self.assertEqual([float(key) for key in self.sort(name).split()], keys)

    def test_plain_files_get_no_note(self):
        for options, text in ("", "1\n0\nnan\nnan\n"), ("--column b", "a,b\n#1,2\n#2,1\n# the end\n"):
            self.sort(*options.split(), stdin=text)
            self.assertEqual(self.notes, "")

    def test_the_type_is_the_first_that_holds_every_number(self):
        cases = {"4294967295": "u4", "-1": "i4", "4294967296": "u8", "-1\n2147483648": "i8", "1.0": "f8"}
        for text, dtype in cases.items():
            self.assertIn(dtype.encode(), self.run_program("sort", "--output-format", "npy", stdin=text))

    def test_lines_are_counted_across_buffers(self):
        for shift in range(3):
            self.refused("line 800001: 'x'", "sort", stdin=" " * shift + "1\r\n" * 800000 + "x")

    def test_a_line_at_the_limit_is_read(self):
        self.assertEqual(self.sort(stdin="2\n" + "1".rjust(2**20) + "\r\n3"), "1 2 3")

    def test_floats_are_written_in_the_fewest_digits(self):
        draw = random.Random(1)
        keys = [5e-324, 1e-4, 9e-5, 1e5, 1e16, 1e23] + [draw.random() * 10.0**e for e in range(-30, 30)]
        written = self.sort(stdin="".join(f"{key:.20e}\n" for key in keys))
        self.assertEqual(written.split(), [repr(key).removesuffix(".0") for key in sorted(keys)])
        self.assertEqual(self.sort("--type=f32", stdin="0.1\n1e-45\n3e9\n"), "1e-45 0.1 3e+09")

    def test_floats_survive_text_exactly(self):
        draw = random.Random(1)
        for name, code, width, fraction in ("f32", "I", 32, 23), ("f64", "Q", 64, 52):
            sign = 1 << width - 1
            infinity = sign - (1 << fraction)
            edges = [0, 1, 1 << fraction, infinity - 1, infinity, infinity + 1, sign - 1]
            keys = edges + [sign | key for key in edges] + [draw.getrandbits(width) for _ in range(66000)]
            raw = struct.pack(f"{len(keys)}{code}", *keys)
            unsorted = ("sort", "--type", name, "--bits", "0:0")
            text = self.run_program(*unsorted, "--format", "raw", stdin=raw)
            self.assertEqual(self.run_program(*unsorted, "--output-format", "raw", stdin=text), raw)


if __name__ == "__main__":
    unittest.main()

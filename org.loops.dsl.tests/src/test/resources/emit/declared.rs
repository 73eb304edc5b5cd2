include!("generated.rs");

fn main() {
    let (mut out, mut input, mut copied) = ([0; 4], [0; 32], [0; 3]);
    input[4] = 5;
    unsafe {
        scale(&mut out, &input, 3);
        copy(copied.as_mut_ptr(), b"abc".as_ptr(), 3);
        let pair = loop_(1, 2);
        print!("{out:?} {copied:?} {} {} {}", pair.first, pair.second, i64::from(negative()));
    }
}

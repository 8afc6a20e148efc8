// Makes Rust's runtime allocate for itself, and leaks 40 bytes of its own.
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!("{:?} read {}", std::thread::current().name(), line);
    let (sender, receiver) = std::sync::mpsc::channel();
    let worker = std::thread::spawn(move || sender.send(1).unwrap());
    receiver.recv().unwrap();
    worker.join().unwrap();
    println!("{:p}", Box::leak(Box::new([1u8; 40])));
}

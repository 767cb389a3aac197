use cairnpack_core::{Geometry, Unit};

use crate::{assert_refused, names, read, savings};

const HEADER: &str = "name,x,y,z,w,d,h,weight\n";

#[test]
fn each_way_of_saving_a_list_gives_the_same_boxes() {
    let clean = format!("{HEADER}Käse,0.1,0,0,0.4,3,2,1.5\nb,0,0,2,1200,1,1,4\n");
    let clean = read("clean.csv", clean).unwrap();
    assert_eq!(names(&clean), ["Käse", "b"]);
    let first = &clean.layout.placements[0];
    assert!(first.position == [0.3, 1.5, 1.0] && first.mass == Some(1.5) && clean.notes.is_empty());
    assert_eq!(clean.layout.shapes[0].geometry, Geometry::Box { size: vec![0.4, 3.0, 2.0] });
    let texts = [
        "Order 7, bay 2\n\nMass;Height;Depth;Width;Z;Y;X;Label\n1,5;2;3;0,4;0;0;0,1;Käse\n;;;\n\
         4;1;1;1200;2;0;0;b\n5,5;;;;;;;Total\n",
        "ID\tpos_x\tpos_y\tpos_z\tdx\tdy\tdz\tGross weight (kg)\nKäse\t0.1\t0\t0\t0.4\t3\t2\t1.5\n\
         b\t0\t0\t2\t1200\t1\t1\t4",
        "box,x0,y0,z0,width,length,height,weight_kg,colour\n\"Käse\",\"0,1\",0,0,3,\"0,4\",2,\"1,5\",red\n\
         b, 0, 0, 2, 1, 1200, 1, 4,\n",
        "name,x,y,z,w,d,h,weight (pounds)\nKäse,0.1,0,0,0.4,3,2,1.5\nb,0,0,2,1200,1,1,4\n,,,,,,,5.5",
        "name,x,y,z,w,d,h,wt\nKäse,0.1,0,0,0.4,3,2,1.5\nb,0,0,2,1200,1,1,4\nGrand Total:,,,,,,,5.5",
        "name,xmin,xmax,ymin,ymax,zmin,zmax,wt\nKäse,0.1,0.5,0,3,0,2,1.5\nb,0,1.2e3,0,1,2,3,4\n",
        "name,x,y,z,dx,dy,dz,wt\nKäse,0.1,0,0,0.4,3,2,1.5\nb,0,0,2,1200,1,1,4\nSum,0.1,0,2,1200.4,4,3,5.5",
    ];
    for text in texts {
        for bytes in savings(text) {
            assert_eq!(read("a list.CSV", bytes).unwrap().layout, clean.layout, "{text}");
        }
    }
}

#[test]
fn a_box_may_be_named_total_and_a_list_may_not_be_empty() {
    let stack = read("b.csv", format!("{HEADER}a,0,0,0,1,1,1,1\nTotal,0,0,1,1,1,2,1")).unwrap();
    assert_eq!(names(&stack), ["a", "Total"]);
    assert_refused("b.csv", HEADER, "no boxes");
}

#[test]
fn units_in_the_header_are_kept_and_matched() {
    let text = "X (m),Y (m),Z (m),W [cm],D [cm],Height in cm\n1.1,0,0,20,30,40\n";
    let stack = read("b.csv", text).unwrap();
    assert_eq!(stack.layout.units, Some(Unit::Centimetre));
    let body = &stack.layout.placements[0];
    assert!(body.position == [120.0, 15.0, 20.0] && body.mass == Some(24_000.0));
    assert!(stack.notes[0].contains("weighs its volume"), "{:?}", stack.notes);
    let inches = read("b.csv", "x,y,z,l_in,w_in,h_in,weight_lb\n0,0,0,1,2,3,4\n").unwrap();
    assert_eq!(inches.layout.units, Some(Unit::Inch));
}

#[test]
fn centres_of_decimals_are_decimals() {
    let thousandths = |count: i64| format!("{count}e-3");
    let boxes: Vec<_> =
        (1..2000).map(|i| (i * 7919 % 200_000 - 150_000, i * i % 300_007)).collect();
    let row = |&(x, w): &(i64, i64)| format!(",{},0,0,{},1,1,1\n", thousandths(x), thousandths(w));
    let text = HEADER.to_owned() + &boxes.iter().map(row).collect::<String>();
    let layout = read("b.csv", text).unwrap().layout;
    assert_eq!(layout.placements.len(), boxes.len());
    for (body, (x, w)) in layout.placements.iter().zip(boxes) {
        assert_eq!(Ok(body.position[0]), format!("{}e-4", 10 * x + 5 * w).parse());
    }
}

#[test]
fn a_faulty_row_is_named_with_its_line() {
    for (row, cause) in [
        ("0,0,0,1,1,1,0", ": the mass is 0"),
        ("0,0,0,1,1,1,", ": its `weight` is empty"),
        ("0,0,0,1,-1,1,1", ", `d`: the size is -1"),
        ("0,nan,0,1,1,1,1", ": its `y`, `nan`, is not a finite number"),
        ("0,0,0,1,1,1,1,5", ": it has more cells"),
        ("0,0,0,\"1,200\",1,1,1", ": the comma in `1,200` may mark thousands"),
    ] {
        for ending in ["\n", "\r\n"] {
            let text = format!("{HEADER}a,0,0,0,1,1,1,1\n\nb,{row}\n").replace('\n', ending);
            assert_refused("b.csv", &text, &format!("line 4 (`b`){cause}"));
        }
    }
}

#[test]
fn what_is_ambiguous_is_refused() {
    for (text, cause) in [
        ("0,0,0,1,1,1,1\n", "no row names the columns"),
        ("x,y,z,w,d\n", "no column gives the size along z"),
        ("centre x,centre y,centre z,w,d,h,mass\n", "the low corner's x"),
        ("x,y,z,l,d,h,w\n", "unclear which axes"),
        ("x,y,z,w,d,h,weight,mass\n", "`weight`, `mass` mean the same"),
        ("x (m),y,z,w (mm),d,h\n", "several units"),
        ("x;y;z;w;d;h\n0;0;0;1.200;0,5;1\n", "the point in `1.200`"),
        ("x;y;z;w;d;h\n0;0;0;1.200;800;1\n", "the point in `1.200`"),
        ("x,y,z,w,d,h,name\n0,0,0,1,1,1,\"a\n0,0,1,1,1,1,b\n", "line 2: a quotation mark"),
        ("x\ty\tz\tw\td\th\n0\t0\t0\t1,200\t5\t1\n", "the comma in `1,200`"),
    ] {
        assert_refused("b.csv", text, cause);
    }
}

use cairnpack_core::{Geometry, Placement, Unit};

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
            let mut layout = read("a list.CSV", bytes).unwrap().layout;
            let is_named = ["kg", "pounds"].iter().any(|unit| text.contains(unit));
            assert_eq!(layout.mass_units.take().is_some(), is_named, "{text}");
            assert_eq!(layout, clean.layout, "{text}");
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
fn units_may_stand_in_a_row_of_their_own_or_in_the_cells() {
    let clean = "name,x mm,y mm,z mm,w mm,d mm,h mm,weight g,max load g\n500 g,0,0,0,1200,19.05,38.1,1500,9000\nb,0,0,38.1,10,10,10,300,\n";
    let clean = read("b.csv", clean).unwrap().layout;
    for text in [
        "name,x,y,z,w,d,h,weight,max load\n-,[mm],mm,mm,m,inch,in,(g),kg\n500 g,0,0,0,1.2,3/4,1 1/2,1500,9\nb,0,0,38.1,0.01,10 mm,1cm,300,\n",
        "name;x;y;z;w;d;h;weight;max load\n500 g;0;0;0;1 200 mm;3/4\";1½ in;1,5 kg;9 kg\nb;0;0;38,1mm;1 cm;10 mm;10 mm;300 g;\n\nPacked by Ann\n",
    ] {
        assert_eq!(read("b.csv", text).unwrap().layout, clean, "{text}");
    }
    for (rows, cause) in [
        ("0,0,0,1 m,1,1,1\n0,0,1,5 cm,1,1,1\n0,0,2,7,1,1,1", "line 4: its `w` has no unit"),
        ("0,0,0,1,1,1,3 mm", "`weight` have a unit of another kind"),
        ("0,0,0,1,1,1,3 kg\n0,0,1,1,1,1,3 mm", "has a unit of another kind"),
        ("0,0,0,3/4,1,1,1", "`3/4`, is not a finite number"),
        ("0,0,0,2 yd,1,1,1", "`2 yd`, is not a finite number"),
        ("yd,yd,yd,yd,yd,yd,kg\n0,0,0,1,1,1,1", "no column gives"),
        ("0,0,0,1,1,1,1\ncut off", "its `x`, `cut off`"),
    ] {
        assert_refused("b.csv", &format!("x,y,z,w,d,h,weight\n{rows}\n"), cause);
    }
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
        ("east,y,z,w,d,h,mass\n", "the low corner's x"),
        ("x,y,z,w,d,h\n20,20,15,40,40,30\n", "may be a centre or the top of a deck"),
        ("x,y,z,w,d,h,cog_x\n100,0,0,400,1,1,350\n", "unclear where `cog_x` count from"),
        (
            "x,y,z,w,d,h,weight,weight unit\n0,0,0,1,1,1,1,kg\n0,0,1,1,1,1,500,g\n",
            "different units",
        ),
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

/// The only box of a list with these further columns.
fn with(titles: &str, cells: &str) -> cairnpack_core::Result<Placement> {
    let text = format!("x,y,z,dx,dy,dz,{titles}\n100,0,0,40,40,20,{cells}\n");
    Ok(read("b.csv", text)?.layout.placements.remove(0))
}

#[test]
fn every_spelling_of_the_weight_is_read() {
    let plain = "Net Weight (kg)|weight_lbs|GrossWt|gross|Wgt|G.W.|lbs|Gewicht|Poids brut|peso|unit weight|\
                 total mass|Carton weight [g]|case weight|Vikt (kg)|weightKg";
    for title in plain.split('|') {
        assert_eq!(with(title, "7").expect(title).mass, Some(7.0), "{title}");
    }
    for (titles, cells) in [
        ("net weight,gross weight", "5,7"),
        ("unit weight,total weight,qty", "1,7,7"),
        ("weight,weight class,Load #,stack id,rotation allowed,orientation", "7,2,3,4,yes,upright"),
        ("net weight (kg),tare (g)", "6.5,500"),
        ("volumetric weight,weight,total weight,layer,colour", "1,7,90,2,red"),
    ] {
        assert_eq!(with(titles, cells).expect(titles).mass, Some(7.0), "{titles}");
    }
}

#[test]
fn a_greatest_load_is_read_in_the_unit_of_the_weights() {
    for (title, cell, most) in [
        ("max load", "20", Some(20.0)),
        ("Max. weight on top (g)", "20000", Some(20.0)),
        ("load_bearing_capacity", "20", Some(20.0)),
        ("BCT (N)", "196.133", Some(20.0)),
        ("stacking strength (lb)", "44.0924524", Some(20.0)),
        ("maxLoadLbs", "44.0924524", Some(20.0)),
        ("BCT (newtons)", "196.133", Some(20.0)),
        ("max load (kN)", "0.196133", Some(20.0)),
        ("max load", "none", None),
        ("Stackable (Y/N)", "N", Some(0.0)),
        ("is_stackable", "no", Some(0.0)),
        ("stackable", "No", Some(0.0)),
        ("do not stack", "x", Some(0.0)),
        ("stackable", "yes", None),
        ("max load", "", None),
    ] {
        let found =
            with(&format!("weight (kg),{title}"), &format!("1,{cell}")).expect(title).max_load;
        assert_eq!(found.map(|own| (own * 1e6).round() / 1e6), most, "{title}");
    }
}

#[test]
fn a_centre_of_mass_counts_from_where_it_is_inside_its_box() {
    for (title, cell) in [
        ("cog_x", "130"),
        ("X CG", "30"),
        ("cm_x", "30"),
        ("C of G x", "30"),
        ("cog_x from corner", "30"),
        ("centre of gravity x", "130"),
        ("center_x", "130"),
    ] {
        assert_eq!(
            with(title, cell).expect(title).centre_of_mass,
            Some(vec![10.0, 0.0, 0.0]),
            "{title}"
        );
    }
    let centred =
        read("b.csv", "centre x,centre y,centre z,w,d,h\n20,20,15,40,40,30\n").unwrap().layout;
    assert_eq!(
        (&centred.placements[0].position[..], centred.ground.height),
        (&[20.0, 20.0, 15.0][..], 0.0)
    );
}

#[test]
fn a_column_that_may_change_the_answer_is_refused_by_name() {
    for (titles, cells) in [
        ("weight,rotation", "1,90"),
        ("weight,Yaw (deg)", "1,30"),
        ("weight,rotated", "1,yes"),
        ("weight,orientation", "1,WLH"),
        ("weight,cog_x", "1,70"),
        ("weight,cog offset x", "1,5"),
        ("weight,cog height", "1,5"),
        ("weight,max weight", "1,5"),
        ("weight,max stack", "1,3"),
        ("weight,cog_z (%)", "1,8"),
        ("weight,cog_z (cm)", "1,8"),
        ("weight,cog_z from centre", "1,8"),
        ("weight,cog_dz", "1,8"),
        ("weight,VCG", "1,8"),
        ("weight,max load (kg/m2)", "1,200"),
        ("weight,capacity", "1,200"),
        ("weight,layer limit", "1,2"),
        ("weight,stack limit", "1,5 kg"),
        ("weight,heading", "1,90"),
        ("weight,friction", "1,0.3"),
        ("weight,extra weight", "1,3"),
        ("weight,BCT (N)", "1,300"),
        ("unit weight,qty", "1,12"),
        ("layer,súly", "1,12"),
        ("layer,density", "1,0.4"),
        ("layer,max load", "1,20"),
    ] {
        let message = with(titles, cells).expect_err(titles).to_string();
        assert!(message.contains(&format!("`{}`", titles.split_once(',').unwrap().1)), "{message}");
    }
    for (titles, cells) in [
        ("rotation,yaw,rotated,layer,remark", "0,180,no,3,handle with care"),
        ("weight,shelf", "1,7"),
    ] {
        assert!(with(titles, cells).is_ok(), "{titles}");
    }
}

#[test]
fn boxes_come_in_the_order_of_their_steps() {
    let stack =
        read("b.csv", "name,x,y,z,w,d,h,step\na,0,0,1,1,1,1,10\nb,0,0,0,1,1,1,9\n").unwrap();
    assert_eq!(names(&stack), ["b", "a"]);
}

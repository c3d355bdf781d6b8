//! Levels from OBJ files, as one triangle mesh that every engine is given.

use std::{
    collections::HashMap,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use bevy::prelude::*;

use super::geometry::{Surface, Triangle};

/// How far a level may reach from its middle, in metres. Jolt's binding takes no larger mesh.
const MAX_REACH: f32 = 2000.0;

pub struct Level {
    pub name: String,
    /// No two are equal, so that each engine can tell which triangles share an edge.
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The same triangles, for the judge.
    pub surface: Surface,
    /// The height of the lowest vertex.
    pub bottom: f32,
    /// The point of the file that has been moved to the origin, where `f32` is most precise.
    pub origin: Vec3,
}

/// Loads each `.obj` file in the folder, in the order of their names.
pub fn load_folder(folder: &Path) -> Result<Vec<Level>, String> {
    let entries: Result<Vec<PathBuf>, _> =
        fs::read_dir(folder).and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut paths =
        entries.map_err(|error| format!("cannot read the folder {}: {error}", folder.display()))?;
    paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("obj")));
    paths.sort();
    if paths.is_empty() {
        return Err(format!("the folder {} has no .obj files", folder.display()));
    }
    paths
        .iter()
        .map(|path| load(path).map_err(|error| format!("cannot load {}: {error}", path.display())))
        .collect()
}

fn load(path: &Path) -> Result<Level, Box<dyn Error>> {
    let options = tobj::LoadOptions { single_index: false, ..tobj::GPU_LOAD_OPTIONS };
    let no_materials = |_: &Path| Ok(default());
    let (models, _) = tobj::load_obj_buf(&mut fs::read(path)?.as_slice(), &options, no_materials)?;
    let corners = models.iter().flat_map(|tobj::Model { mesh, .. }| {
        mesh.indices.iter().map(|&index| Vec3::from_slice(&mesh.positions[3 * index as usize..]))
    });
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    Ok(Level::new(&name, &Vec::from_iter(corners))?)
}

impl Level {
    /// Takes three corners for each triangle. Triangles with no area are left out.
    pub fn new(name: &str, corners: &[Vec3]) -> Result<Self, String> {
        if !corners.iter().all(|corner| corner.is_finite()) {
            return Err("a vertex is not finite".into());
        }
        let min = corners.iter().copied().fold(Vec3::MAX, Vec3::min);
        let max = corners.iter().copied().fold(Vec3::MIN, Vec3::max);
        let origin = min.midpoint(max).round();
        if (max - origin).max(origin - min).max_element() > MAX_REACH {
            return Err(format!("it reaches over {MAX_REACH} m from its middle"));
        }

        let (mut vertices, mut triangles, mut surface) = (Vec::new(), Vec::new(), Vec::new());
        let mut indices = HashMap::new();
        for corners in corners.as_chunks::<3>().0 {
            let corners = corners.map(|corner| corner - origin);
            let Some(triangle) = Triangle::new(corners.map(Vec3::as_dvec3)) else { continue };
            surface.push(triangle);
            triangles.push(corners.map(|corner| {
                // Adding zero gives -0.0 the bits of 0.0.
                *indices.entry((corner + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                    vertices.push(corner);
                    vertices.len() as u32 - 1
                })
            }));
        }
        if triangles.is_empty() {
            return Err("it has no triangles".into());
        }
        let (surface, bottom) = (Surface(surface), min.y - origin.y);
        Ok(Self { name: name.into(), vertices, triangles, surface, bottom, origin })
    }
}
